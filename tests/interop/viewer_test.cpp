// Drives a real window with xdotool, and reads back what it shows.

#include <tandem/handle.hpp>
#include <tandem/viewer.hpp>

#include <algorithm>
#include <cmath>
#include <thread>

#include "support.hpp"

// Last, since X defines macros such as None and Bool.
#define GLFW_EXPOSE_NATIVE_X11
#include <GL/gl.h>
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <X11/Xutil.h>

namespace tandem::test {
namespace {

using testing::ElementsAre;

/// A 40x30 picture in a 400x300 window, with rows of 64 pixels. Value (x, y) is x + 100 y.
class ViewerWindow : public testing::Test {
 protected:
  static constexpr int stride = 64;

  ViewerWindow() {
    for (int y = 0; y < 30; ++y) {
      for (int x = 0; x < stride; ++x) field.push_back(static_cast<float>(x + 100 * y));
    }
  }

  static Window window() { return glfwGetX11Window(glfwGetCurrentContext()); }

  /// Runs xdotool, with @ standing for the window.
  static void send(std::string events) {
    for (std::size_t at = 0; (at = events.find('@')) != std::string::npos;)
      events.replace(at, 1, std::to_string(window()));
    // NOLINTNEXTLINE(bugprone-command-processor)
    ASSERT_EQ(std::system(("xdotool " + events).c_str()), 0);
  }

  /// Shows frames until the cursor is over this pixel.
  void expect_probe(int x, int y) {
    for (int frame = 0; frame < 500; ++frame) {
      ASSERT_TRUE(viewer.show(field.data(), picture));
      if (const auto probe = viewer.probe(); probe && probe->x == x && probe->y == y) {
        EXPECT_EQ(probe->value[0], static_cast<float>(x + 100 * y));
        return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    const Probe last = viewer.probe().value_or(Probe{-1, -1});
    FAIL() << "the cursor is over " << last.x << ", " << last.y;
  }

  /// The colour on screen in the middle of a picture pixel.
  static std::array<int, 3> shown(int x, int y) {
    glFinish();
    XImage* image =
        XGetImage(glfwGetX11Display(), window(), 10 * x + 5, 10 * y + 5, 1, 1, AllPlanes, ZPixmap);
    if (image == nullptr) throw std::runtime_error("X cannot read the window");
    const auto pixel = static_cast<int>(XGetPixel(image, 0, 0));
    XDestroyImage(image);
    return {pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255};
  }

  template <class T>
  void expect_shown_from_device(T value, std::array<int, 3> color) {
    std::vector<T> pixels(field.size());
    pixels[stride * 2 + 3] = value;
    UniqueStream stream;
    UniqueMemory memory;
    check(cudaStreamCreateWithFlags(stream.put(), cudaStreamNonBlocking));
    check(cudaMalloc(memory.put(), pixels.size() * sizeof(T)));
    check(cudaMemcpyAsync(memory.get(), pixels.data(), pixels.size() * sizeof(T),
                          cudaMemcpyHostToDevice, stream.get()));
    ASSERT_TRUE(viewer.show(static_cast<const T*>(memory.get()),
                            {40, 30, stride * sizeof(T), stream.get(), 0, 1, ColorMap::gray}));
    EXPECT_EQ(shown(3, 2), color);
    EXPECT_THAT(shown(4, 2), ElementsAre(0, 0, 0));
    const std::string_view vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
    EXPECT_EQ(viewer.copies_through_host(), !vendor.starts_with("NVIDIA"));
  }

  Viewer viewer{"viewer-test", {.width = 400, .height = 300, .vsync = false}};
  std::vector<float> field;
  Picture picture{.width = 40, .height = 30, .pitch = stride * sizeof(float), .high = 2939};
};

TEST_F(ViewerWindow, MapsTheRangeToColorsWithRowZeroOnTop) {
  field[5] = std::nanf("");
  picture.color_map = ColorMap::gray;
  ASSERT_TRUE(viewer.show(field.data(), picture));
  EXPECT_THAT(shown(0, 0), ElementsAre(0, 0, 0));
  EXPECT_THAT(shown(39, 29), ElementsAre(255, 255, 255));
  EXPECT_THAT(shown(5, 0), ElementsAre(255, 0, 255));
  picture.color_map = ColorMap::diverging;
  ASSERT_TRUE(viewer.show(field.data(), picture));
  EXPECT_GT(shown(0, 0)[2], 3 * shown(0, 0)[0]);
  EXPECT_GT(shown(39, 29)[0], 3 * shown(39, 29)[2]);
}

TEST_F(ViewerWindow, ShowsBytesAndFloatColors) {
  const std::vector<uchar4> bytes(field.size(), {10, 20, 30, 0});
  ASSERT_TRUE(viewer.show(bytes.data(), {40, 30}));
  EXPECT_THAT(shown(20, 20), ElementsAre(10, 20, 30));
  const std::vector<float4> floats(field.size(), {2, 0.4F, -1, 1});
  ASSERT_TRUE(viewer.show(floats.data(), {.width = 40, .height = 30, .high = 2}));
  EXPECT_THAT(shown(20, 20), ElementsAre(255, 51, 0));
}

TEST_F(ViewerWindow, ShowsDeviceMemoryOnTheCallersStream) {
  SKIP_WITHOUT_CUDA();
  expect_shown_from_device<uchar4>({10, 20, 30, 0}, {10, 20, 30});
  expect_shown_from_device<float4>({1, 0.2F, 0, 1}, {255, 51, 0});
  expect_shown_from_device<float>(0.2F, {51, 51, 51});
}

TEST_F(ViewerWindow, FetchesWhatItCannotShareThroughTheHost) {
  SKIP_WITHOUT_CUDA();
  CudaHandle<void*, cudaFreeHost> pinned;
  check(cudaMallocHost(pinned.put(), field.size() * sizeof(float)));
  std::ranges::copy(field, static_cast<float*>(pinned.get()));
  picture.color_map = ColorMap::gray;
  ASSERT_TRUE(viewer.show(static_cast<const float*>(pinned.get()), picture));
  EXPECT_THAT(shown(39, 29), ElementsAre(255, 255, 255));
  EXPECT_TRUE(viewer.copies_through_host());
}

TEST_F(ViewerWindow, PansZoomsResetsAndCloses) {
  send("windowfocus --sync @ mousemove --window @ 105 55");
  expect_probe(10, 5);
  EXPECT_STREQ(glfwGetWindowTitle(glfwGetCurrentContext()), "viewer-test  (10, 5) = 510");
  send("mousedown 1 mousemove --window @ 205 155 mouseup 1 mousemove --window @ 215 155");
  expect_probe(11, 5);
  // Three notches make a pixel 19.5 wide.
  send("click --repeat 3 --delay 1 4 mousemove --window @ 315 155");
  expect_probe(16, 5);
  send("key r");
  expect_probe(31, 15);
  ASSERT_NO_FATAL_FAILURE(send("key Escape"));
  viewer.wait();
  EXPECT_FALSE(viewer.show(field.data(), picture));
}

TEST_F(ViewerWindow, RefusesNonsense) {
  EXPECT_REFUSED(viewer.show(field.data(), {}), invalid_argument, "above 0");
  EXPECT_REFUSED(viewer.show(field.data(), {40, 30, stride}), invalid_argument, "not pixels");
  EXPECT_REFUSED(viewer.show(field.data(), {.width = 1, .height = 1, .high = 0}), invalid_argument,
                 "differ");
  EXPECT_REFUSED(viewer.show(field.data(), {1 << 20, 1}), invalid_argument, "too large");
  EXPECT_REFUSED(viewer.wait(), invalid_argument, "call show()");
}

}  // namespace
}  // namespace tandem::test
