#pragma once

// The real window on a virtual display, driven as a user would.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <format>
#include <sstream>
#include <thread>

#include "data/png.hpp"
#include "program/process.hpp"
#include "program/screen.hpp"
#include "support/files.hpp"
#include "support/require_cuda.hpp"
#include "support/text.hpp"

namespace app {

inline constexpr unsigned sidebar_pixels = 330;
inline constexpr unsigned status_pixels = 30;

inline bool eventually(const std::function<bool()>& holds,
                       std::chrono::seconds limit = std::chrono::seconds(60)) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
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
    ASSERT_NO_FATAL_FAILURE(start_display());
    if (IsSkipped()) return;
    open({"--backend", "gl-glsl", "--size", "400x480", "--set", "bodies=1237"},
         "galaxy on gl-glsl");
  }

  void TearDown() override {
    if (program && !HasFatalFailure()) quit();
  }

  void start_display() {
    server = std::make_unique<Process>(Words{TANDEM_SOURCE "/tests/support/with-display.sh"},
                                       folder.path());
    // A display that is shared may be held by other tests for minutes.
    ASSERT_TRUE(eventually([&] { return server->out().ends_with('\n'); }, std::chrono::minutes(9)))
        << server->err();
    display = server->out();
    display.pop_back();
    if (!display.starts_with(':')) GTEST_SKIP() << display;
    environment = {"-u", "WAYLAND_DISPLAY", "DISPLAY=" + display,
                   "XDG_CONFIG_HOME=" + folder.path().string(),
                   "TANDEM_CONTROL_MAP=" + (folder / "controls.json").string()};

    const auto listed = nlohmann::json::parse(
        Process(tandem_command({"list", "--json"}), folder.path()).wait().out);
    for (const auto& backend : listed["backends"]) {
      const std::string name = backend["name"];
      if (backend["available"]) {
        keys[name] = std::to_string(&backend - &listed["backends"][0] + 1);
      } else {
        refuse_if_required(find_named(known_backends(), name, "backend"), "'tandem list' says why");
      }
    }
    if (keys.contains("gl-cuda")) environment.emplace_back("__GLX_VENDOR_LIBRARY_NAME=nvidia");
  }

  void open(Words arguments, const std::string& title) {
    arguments.emplace_back("--validate");
    arguments.insert(arguments.begin(), executable);
    program = std::make_unique<Process>(arguments, folder.path(), environment);
    wait_for_title(title);
  }

  void quit() {
    press("q");
    const Finished result = program->wait();
    EXPECT_EQ(result.code, 0) << result.err;
  }

  std::string xdotool(Words words) {
    words.insert(words.begin(), "xdotool");
    return Process(words, folder.path(), environment).wait().out;
  }

  // xdotool's search by name reads WM_NAME, which is not set where libX11 finds no locale files.
  void wait_for_title(const std::string& title) {
    const auto has_title = testing::Matches(testing::MatchesRegex("Tandem: " + title + "\n"));
    ASSERT_TRUE(eventually([&] {
      std::istringstream visible(xdotool({"search", "--onlyvisible", "--class", "."}));
      while (visible >> window) {
        if (has_title(xdotool({"getwindowname", window}))) return true;
      }
      return false;
    })) << title
        << '\n'
        << program->err();
  }

  void expect_message(const std::string& words) {
    EXPECT_TRUE(eventually([&] { return program->err().find(words) != std::string::npos; }))
        << program->err();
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

  /// The green of each pixel in a part of the window, row by row.
  std::vector<int> greens(const Place& part) {
    const Screenshot screen = read_screen(display);
    const Place at = place();
    std::vector<int> found;
    for (std::size_t y = at.y + part.y; y < at.y + part.y + part.height; ++y) {
      for (std::size_t x = at.x + part.x; x < at.x + part.x + part.width; ++x)
        found.push_back(screen.greens.at(y * screen.width + x));
    }
    return found;
  }

  /// Whether the display holds exactly this picture, by default right of the sidebar.
  bool on_screen(const Array& picture, std::size_t left = sidebar_pixels) {
    const std::vector<int> shown = greens({left, 0, picture.shape[1], picture.shape[0]});
    for (std::size_t pixel = 0; pixel < shown.size(); ++pixel) {
      if (std::abs(shown[pixel] - picture.at(4 * pixel + 1)) > 1) return false;
    }
    return true;
  }

  void point_at(int x, int y) {
    xdotool(
        {"mousemove", "--window", window, std::to_string(x), std::to_string(y), "sleep", "0.3"});
  }

  /// Points at the control whose name is `name`, or ends in a space and that.
  void point_at(const std::string& name) {
    const auto path = folder / "controls.json";
    EXPECT_TRUE(eventually([&] {
      if (!exists(path)) return false;
      const auto controls = nlohmann::json::parse(read_file(path));
      for (const auto& [label, center] : controls.items()) {
        if (label != name && !label.ends_with(' ' + name)) continue;
        point_at(center[0], center[1]);
        return true;
      }
      return false;
    })) << "there is no control called "
        << name;
  }

  void click(const std::string& name) {
    point_at(name);
    xdotool({"click", "1", "sleep", "0.3"});
  }

  /// Makes the window 1280x720, the size at which the tools' tests look at the screen.
  void enlarge() {
    xdotool({"windowmove", window, "0", "0", "windowsize", window, "1280", "720"});
    ASSERT_TRUE(eventually([&] { return screenshot().shape == ArrayShape{690, 950, 4}; }));
  }

  void pause() {
    press("n");
    screenshot();  // the next one shows the state after that step
  }

  ScratchFolder folder;
  std::string executable = TANDEM_PROGRAM;
  std::string display;
  Words environment;
  std::unique_ptr<Process> server;
  std::unique_ptr<Process> program;
  std::map<std::string, std::string> keys;
  std::string window;
};

}  // namespace app
