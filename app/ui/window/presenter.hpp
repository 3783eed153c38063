#pragma once

#include <imgui.h>

#include "ui/window/platform.hpp"

namespace app::ui {

/// Draws Dear ImGui's frames for a platform. It is ImGui's renderer backend while it lives, so
/// there can be only one at a time.
class Presenter {
 public:
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  virtual ~Presenter();

  /// Starts an ImGui frame.
  void begin_frame();
  /// Returns one of the backend's pictures, valid until this frame ends.
  virtual ImTextureID picture(Backend& backend, ResourceId id) = 0;
  ImTextureID scene_picture(Backend& backend) {
    return picture(backend, backend.renderer().plan().display);
  }
  /// Uploads an rgba8 picture, which is valid until this frame ends. Call it at most once in a
  /// frame.
  virtual ImTextureID upload(const Array& pixels) = 0;
  /// Ends the ImGui frame and shows it.
  void present(bool vsync);

 protected:
  Presenter(Platform& platform, Api api);

  virtual void begin_renderer_frame() = 0;
  /// Draws ImGui's draw data and presents it. Returns false if the frame had to be dropped.
  virtual bool draw_and_present(bool vsync) = 0;

 private:
  Platform& platform_;
  Platform::Clock::time_point last_frame_ = Platform::Clock::now();
};

}  // namespace app::ui
