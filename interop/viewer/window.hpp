#pragma once

#include <tandem/viewer.hpp>

#include "view.hpp"

struct GLFWwindow;

namespace tandem::viewer {

/// A GLFW window with an OpenGL context, whose mouse and keys steer a View.
class Window {
 public:
  Window(const std::string& title, const ViewerOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Makes the window's context current for a while.
  class Current {
   public:
    explicit Current(const Window& window);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

   private:
    GLFWwindow* previous_;
  };

  /// Handles input for a picture of this size. Returns false once the user has closed the window.
  /// With `block`, it first sleeps until the window needs drawing.
  bool handle_events(Point picture, bool block);
  void present() const;
  /// Appends `note` to the title.
  void annotate(const std::string& note);

  [[nodiscard]] const View& view() const { return view_; }
  /// In framebuffer pixels, as is the cursor.
  [[nodiscard]] Point size() const;
  [[nodiscard]] std::optional<Point> cursor() const;

 private:
  void listen();
  void wait_for_change();
  [[nodiscard]] Point to_framebuffer(double x, double y) const;

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  std::string title_;
  std::string note_;
  View view_;
  Point cursor_;
  bool hovered_ = false;
  bool dragging_ = false;
  bool changed_ = false;
  bool has_waited_ = false;
};

}  // namespace tandem::viewer
