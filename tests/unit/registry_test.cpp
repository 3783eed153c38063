#include "backends/registry.hpp"

#include <gtest/gtest.h>

#include "support/errors.hpp"

namespace app {
namespace {

int probes = 0;

BackendInfo probed_backend(const std::string& name, void (*probe)(const BackendInfo&, Devices&)) {
  probes = 0;
  return {.name = name, .open = [](Devices&) { return DeviceTraits{}; }, .probe = probe};
}

TEST(Registry, ProbesABackendOnlyUntilItHasPassed) {
  const BackendInfo backend =
      probed_backend("sound", [](const BackendInfo&, Devices&) { ++probes; });
  Devices devices({});
  EXPECT_EQ(obstacle_to(backend, devices), std::nullopt);
  open_backend(backend, devices);
  EXPECT_EQ(probes, 1);
}

TEST(Registry, ProbesALostBackendOnlyWhenItIsUsed) {
  const BackendInfo backend = probed_backend("lost", [](const BackendInfo&, Devices&) {
    ++probes;
    throw std::runtime_error("the result is wrong");
  });
  Devices devices({.lost_backends = {"lost"}});
  EXPECT_EQ(obstacle_to(backend, devices), std::nullopt);
  EXPECT_EQ(probes, 0);
  EXPECT_THROW(open_backend(backend, devices), Unavailable);

  Devices others({});
  EXPECT_EQ(obstacle_to(backend, others), "the result is wrong");
}

}  // namespace
}  // namespace app
