#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "engine/simulation.hpp"
#include "scenes/user/open.hpp"
#include "support/scratch_folder.hpp"

namespace app {

/// Runs scenes from folders on one backend, with validation on. It skips where that cannot run.
class OnEachBackend : public testing::TestWithParam<const BackendInfo*> {
 protected:
  void SetUp() override {
    if (const auto obstacle = obstacle_to(*GetParam(), devices)) GTEST_SKIP() << *obstacle;
  }
  void TearDown() override { EXPECT_EQ(devices.log().count(), 0); }

  static Scene open(const std::filesystem::path& path) {
    folder::Files files;
    return folder::open_scene(path, files);
  }

  Simulation start(const Scene& scene, const std::vector<Setting>& settings = {},
                   const State& loaded = {}, const RunOptions& options = {}) {
    const Request request{&scene, settings, {32, 24}, options, std::make_shared<State>(loaded)};
    return {devices, configure(request, *GetParam(), devices)};
  }

  Devices devices{{.validate = true}};
  ScratchFolder folder;
};

inline std::string backend_name(const testing::TestParamInfo<const BackendInfo*>& test) {
  std::string name = test.param->name;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace app
