// Drives the real window on a virtual display, as a user would.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <format>
#include <sstream>
#include <thread>

#include "data/png.hpp"
#include "program/process.hpp"
#include "support/files.hpp"
#include "verify/pictures.hpp"

namespace app {
namespace {

constexpr std::size_t screen_width = 1280;
constexpr std::size_t screen_height = 800;
constexpr unsigned sidebar_pixels = 330;
constexpr unsigned status_pixels = 30;

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

struct Place {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t width = 0;
  std::size_t height = 0;
  bool operator==(const Place&) const = default;
};

class Window : public testing::Test {
 protected:
  void SetUp() override {
    if (Process({"sh", "-c", "command -v Xvfb && command -v xdotool"}, folder.path()).wait().code !=
        0) {
      GTEST_SKIP() << "Xvfb and xdotool are not on the PATH";
    }
    server = std::make_unique<Process>(
        Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", ".",
              "-screen", "0", std::format("{}x{}x24", screen_width, screen_height)},
        folder.path());
    ASSERT_TRUE(eventually([&] { return server->out().ends_with('\n'); })) << server->err();
    environment = {"-u", "WAYLAND_DISPLAY", std::format("DISPLAY=:{}", std::stoi(server->out()))};

    const auto listed = nlohmann::json::parse(
        Process(tandem_command({"list", "--json"}), folder.path()).wait().out);
    for (const auto& backend : listed["backends"]) {
      if (backend["available"])
        keys[backend["name"]] = std::to_string(&backend - &listed["backends"][0] + 1);
    }
    if (keys.contains("gl-cuda")) environment.emplace_back("__GLX_VENDOR_LIBRARY_NAME=nvidia");
    program =
        std::make_unique<Process>(tandem_command({"--backend", "gl-glsl", "--validate", "--size",
                                                  "400x480", "--set", "bodies=1237"}),
                                  folder.path(), environment);
    wait_for_title("galaxy on gl-glsl");
  }

  void TearDown() override {
    if (!program || HasFatalFailure()) return;
    press("q");
    const Finished result = program->wait();
    EXPECT_EQ(result.code, 0) << result.err;
  }

  std::string xdotool(Words words) {
    words.insert(words.begin(), "xdotool");
    return Process(words, folder.path(), environment).wait().out;
  }

  void wait_for_title(const std::string& title) {
    ASSERT_TRUE(eventually([&] {
      window = xdotool({"search", "--onlyvisible", "--name", "^Tandem: " + title + "$"});
      return !window.empty();
    })) << title
        << '\n'
        << program->err();
    window.pop_back();
  }

  void press(const std::string& key) { xdotool({"windowfocus", "--sync", window, "key", key}); }

  void switch_to(const std::string& backend) {
    press(keys.at(backend));
    wait_for_title("galaxy on " + backend);
  }

  Place place() {
    std::istringstream lines(xdotool({"getwindowgeometry", "--shell", window}));
    Place found;
    std::size_t id = 0;
    for (std::size_t* value : {&id, &found.x, &found.y, &found.width, &found.height})
      lines.ignore(64, '=') >> *value;
    return found;
  }

  Array screenshot() {
    const auto path = folder / "tandem-galaxy.png";
    press("s");
    EXPECT_TRUE(eventually([&] { return exists(path); })) << program->err();
    Array picture = read_png(path);
    remove(path);
    return picture;
  }

  /// Whether the display holds exactly this picture, right of the sidebar.
  bool on_screen(const Array& picture) {
    const std::string dump = read_file(folder / "Xvfb_screen0");
    const std::string_view screen =
        std::string_view(dump).substr(dump.size() - 4 * screen_width * screen_height);
    const Place at = place();
    for (std::size_t pixel = 0; pixel < picture.size() / 4; ++pixel) {
      const std::size_t green = 4 * ((at.y + pixel / picture.shape[1]) * screen_width + at.x +
                                     sidebar_pixels + pixel % picture.shape[1]) +
                                1;
      if (std::abs(static_cast<unsigned char>(screen.at(green)) - picture.at(4 * pixel + 1)) > 1)
        return false;
    }
    return true;
  }

  void pause() {
    press("n");
    screenshot();  // the next one shows the state after that step
  }

  ScratchFolder folder;
  Words environment;
  std::unique_ptr<Process> server;
  std::unique_ptr<Process> program;
  std::map<std::string, std::string> keys;
  std::string window;
};

TEST_F(Window, SwitchingKeepsStateCameraAndPlace) {
  pause();
  xdotool({"windowmove", window, "70", "50"});
  const Array front = screenshot();
  xdotool({"mousemove", "600", "300", "mousedown", "1", "sleep", "0.5", "mousemove", "680", "330",
           "sleep", "0.5", "mouseup", "1"});
  const Array turned = screenshot();
  EXPECT_NE(turned, front);
  const Place before = place();

  for (const auto& [backend, key] : keys) {
    ASSERT_NO_FATAL_FAILURE(switch_to(backend));
    const Array picture = screenshot();
    for (const Measure& measure : compare_pictures(picture, turned).measures)
      EXPECT_TRUE(measure.passes()) << backend << ' ' << measure.error;
    EXPECT_TRUE(eventually([&] { return on_screen(picture); })) << backend;
    EXPECT_EQ(place(), before) << backend;
  }
  switch_to("gl-glsl");
  EXPECT_EQ(screenshot(), turned);
}

TEST_F(Window, ResizesAndHidesOnEveryBackend) {
  std::size_t width = 301;
  for (const auto& [backend, key] : keys) {
    ASSERT_NO_FATAL_FAILURE(switch_to(backend));
    xdotool({"windowsize", window, "1", "1", "sleep", "0.3", "windowunmap", window, "sleep", "0.2",
             "windowmap", "--sync", window});
    for (int size = 350; size < 700; size += 50)
      xdotool({"windowsize", window, std::to_string(size), std::to_string(size)});
    width += 20;
    xdotool({"windowsize", window, std::to_string(width + sidebar_pixels),
             std::to_string(403 + status_pixels)});
    EXPECT_TRUE(eventually([&] { return screenshot().shape == Shape{403, width, 4}; })) << backend;
  }
}

TEST_F(Window, ButtonsStepResetAndSwitch) {
  const auto click = [&](int x, int y) {
    xdotool({"mousemove", "--window", window, std::to_string(x), std::to_string(y), "sleep", "0.3",
             "click", "1", "sleep", "0.3"});
  };
  pause();
  click(200, 55);  // Reset
  const Array start = screenshot();
  click(125, 55);  // Step
  EXPECT_NE(screenshot(), start);
  click(200, 55);
  EXPECT_EQ(screenshot(), start);
  click(240, 141);
  wait_for_title("galaxy on vk-glsl");
}

}  // namespace
}  // namespace app
