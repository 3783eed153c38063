#pragma once

// Shows device memory in a window. Link tandem::viewer, and use it on the main thread.
//
//   tandem::Viewer viewer("heat");
//   while (viewer.show(field, {.width = w, .height = h})) step<<<grid, block>>>(field);

#include <vector_types.h>
#include <tandem/error.hpp>

#include <array>
#include <memory>
#include <optional>

namespace tandem {

enum class ColorMap {
  thermal,    ///< Dark blue through red to pale yellow.
  gray,       ///< Black to white.
  diverging,  ///< Blue through white to red.
};

/// How the pixels lie in memory, and how to show them. Row 0 is the top row.
struct Picture {
  int width = 0;
  int height = 0;
  std::size_t pitch = 0;  ///< Bytes from one row to the next. 0 means tightly packed.
  /// The pixels are read after the work already queued on this stream, and before later work.
  cudaStream_t stream = nullptr;
  /// Floats from `low` to `high` span the colour map, or black to full. NaN shows as magenta.
  float low = 0;
  float high = 1;
  ColorMap color_map = ColorMap::thermal;  ///< For one channel.
};

struct ViewerOptions {
  int width = 960;
  int height = 720;
  /// Whether show() keeps to the display's rate.
  bool vsync = true;
};

/// The pixel under the cursor.
struct Probe {
  int x = 0;
  int y = 0;
  int channels = 1;
  std::array<float, 4> value{};  ///< From 0 to 255 for bytes.
};

/// Dragging pans, the wheel zooms, R resets and Escape closes. The title shows the value under
/// the cursor. If the caller has a GLFW context, every call leaves that one current.
class Viewer {
 public:
  /// Throws ErrorCode::no_window if there is no display with OpenGL 4.5.
  explicit Viewer(const std::string& title = "tandem", const ViewerOptions& options = {});
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  /// Draws the pixels, ignoring alpha, and handles input. Returns false once the user has closed
  /// the window. Host pointers work too.
  bool show(const uchar4* pixels, const Picture& picture);
  bool show(const float4* pixels, const Picture& picture);
  bool show(const float* pixels, const Picture& picture);

  /// Keeps the last picture on screen, and responsive, until the user closes the window.
  void wait();

  /// As of the last frame drawn; empty if the cursor was off the picture.
  [[nodiscard]] std::optional<Probe> probe() const;

  /// Whether the last picture passed through host memory: it was there already, or the window's
  /// GPU is not the one that holds it.
  [[nodiscard]] bool copies_through_host() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace tandem
