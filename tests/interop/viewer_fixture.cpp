#include "viewer_fixture.hpp"

#include <format>
#include <thread>

#include "support/files.hpp"

namespace tandem::test {

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

bool is_running(int process) {
  std::string status;
  std::getline(std::ifstream(std::format("/proc/{}/stat", process)), status);
  return !status.empty() && status.find(") Z ") == std::string::npos;
}

Rgb color_at(const Snapshot& snapshot, int x, int y) {
  const uchar4 pixel = snapshot.pixels.at(y * snapshot.width + x);
  return {pixel.x, pixel.y, pixel.z};
}

std::string ViewerTest::write_program() const {
  folder.write("log", "");
  folder.write("environment", "");
  constexpr const char* script = R"(#!/bin/sh
export TANDEM_CONTROL_MAP='{0}/controls.json' XDG_CONFIG_HOME='{0}/config'
. '{0}/environment'
exec '{1}' live --validate 2>>'{0}/log'
)";
  const std::filesystem::path program =
      folder.write("viewer", std::format(script, folder.path().string(), TANDEM_VIEWER_PROGRAM));
  permissions(program, std::filesystem::perms::owner_all);
  return program;
}

void ViewerTest::TearDown() {
  viewer.reset();
  EXPECT_EQ(app::read_file(folder / "log"), "");
  EXPECT_FALSE(exists(folder / "config")) << "the viewer has touched the user's settings";
}

ViewerOptions ViewerTest::hidden(const std::string& backend) const {
  return {.width = 240,
          .height = 180,
          .vsync = false,
          .serve = Serve::always,
          .backend = backend,
          .program = program_};
}

ViewerOptions ViewerTest::in_window() const {
  return {.width = 400, .height = 300, .vsync = false, .program = program_};
}

}  // namespace tandem::test
