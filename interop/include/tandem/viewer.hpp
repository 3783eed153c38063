#pragma once

// Shows a running program's arrays in the tandem program, which runs as a process of its own. Link
// tandem::viewer. This header needs only C++17.
//
//   tandem::Viewer viewer("heat");
//   while (viewer.show(field, {.width = w, .height = h})) step<<<grid, block>>>(field);

#include <vector_types.h>
#include <tandem/array_view.hpp>
#include <tandem/error.hpp>

#include <array>
#include <functional>
#include <memory>
#include <optional>

// The target tandem::viewer defines this as the program that was built or installed with it.
#ifndef TANDEM_VIEWER_PROGRAM
#define TANDEM_VIEWER_PROGRAM ""
#endif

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

/// How to show an array.
struct ShowOptions {
  /// Each name has a view of its own, which shows the latest array of that name.
  std::string name = "array";
  /// Without this, the shape decides.
  std::optional<ViewKind> kind;
  /// The values at the ends of the color map. Without them, the data decide.
  std::optional<std::array<double, 2>> range;
  /// A name such as "viridis" or "gray". Without one, the viewer chooses.
  std::string color_map;
  /// For points and meshes: a value, or 3 or 4 channels, for each position.
  std::optional<ArrayView> colors;
  /// Makes a mesh: 3 indices for each triangle, or 2 for each line.
  std::optional<ArrayView> faces;
  /// Views that give the same name here share a camera.
  std::string camera;
};

/// When the viewer appears in a browser instead of a window.
enum class Serve { never, without_display, always };

struct ViewerOptions {
  int width = 960;
  int height = 720;
  /// Whether show() keeps to the display's rate. If not, it never waits.
  bool vsync = true;
  Serve serve = Serve::never;
  /// The port to serve on. 0 takes a free one.
  int port = 0;
  /// A name from `tandem list`. Without one, the viewer chooses.
  std::string backend;
  /// The CUDA device that the viewer should draw on, if it can.
  std::optional<int> device;
  /// The path of the tandem program. Without it, the viewer tries $TANDEM_PROGRAM, then the
  /// program that came with this library, then the PATH.
  std::string program;
  /// Is called about ten times a second while a call waits. It may throw to end the wait.
  std::function<void()> while_waiting;
};

/// The pixel under the cursor.
struct Probe {
  int x = 0;
  int y = 0;
  int channels = 1;
  std::array<float, 4> value{};  ///< From 0 to 255 for bytes.
};

/// A picture of one view, row 0 on top.
struct Snapshot {
  int width = 0;
  int height = 0;
  std::vector<uchar4> pixels;
};

/// Dragging pans, the wheel zooms, R resets and Escape closes. The title shows the value under the
/// cursor. Any thread may call any member. In a forked child, the viewer counts as closed.
class Viewer {
 public:
  /// Starts the viewer and waits until it is ready. Throws ErrorCode::no_window if the program is
  /// not found, or can neither open a window nor serve.
  explicit Viewer(const std::string& title = "tandem", const ViewerOptions& options = {})
      : Viewer(title, options, TANDEM_VIEWER_PROGRAM) {}
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  /// Shows the array beside those with other names. The caller may overwrite or free it at once:
  /// device memory in the order of its stream. Returns false once the viewer is closed.
  bool show(const ArrayView& array, const ShowOptions& options = {});

  /// Fills the window with the pixels, ignoring alpha. Host pointers work too.
  bool show(const uchar4* pixels, const Picture& picture);
  bool show(const float4* pixels, const Picture& picture);
  bool show(const float* pixels, const Picture& picture);

  /// Returns the value of the slider with this name, which the first call adds.
  double slider(const std::string& name, double initial, double low, double high);
  /// Tells whether the button with this name was clicked since the last call. The first adds it.
  bool button(const std::string& name);
  /// Appends a value to the plot with this name. Returns false once the viewer is closed.
  bool plot(const std::string& name, double value);

  /// Waits until the view has its latest array, and returns its picture. An image comes at its own
  /// size. An empty name means the view that was shown last.
  [[nodiscard]] Snapshot snapshot(const std::string& name = {});

  /// Keeps the last picture on screen, and responsive, until the user closes the window.
  void wait();
  /// Ends the viewer, as the destructor does.
  void close();
  /// Disconnects. The last arrays stay up for as long as somebody is looking at them.
  void detach();
  [[nodiscard]] bool is_open() const;

  /// Returns the page's address, or nothing if the viewer has a window.
  [[nodiscard]] const std::string& url() const;
  /// Returns the ID of the viewer's process.
  [[nodiscard]] int process_id() const;
  /// Returns why the viewer has ended, if neither the user nor this program closed it.
  [[nodiscard]] std::string failure() const;

  /// As of the last frame drawn; empty if the cursor was off the picture.
  [[nodiscard]] std::optional<Probe> probe() const;

  /// Whether the last array passed through host memory: it was there already, the viewer's GPU is
  /// not the one that holds it, or that GPU was full.
  [[nodiscard]] bool copies_through_host() const;

 private:
  Viewer(const std::string& title, const ViewerOptions& options, const char* own_program);

  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace tandem
