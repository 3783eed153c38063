#include "tools/inspect/comparison_run.hpp"

#include <algorithm>
#include <cmath>

#include "tools/inspect/palette.hpp"

namespace app {
namespace {

Configuration on_backend(Configuration configuration, const BackendInfo* backend_info) {
  configuration.backend_info = backend_info;
  return configuration;
}

}  // namespace

ResourceError largest_error(const std::string& name, const Array& first, const Array& second) {
  ResourceError found{name};
  if (first.shape != second.shape) return {name, INFINITY};
  for (std::size_t i = 0, count = first.size(); i < count; ++i) {
    const double a = first.at(i);
    const double b = second.at(i);
    if (std::isnan(a) != std::isnan(b)) found.error = INFINITY;
    found.error = std::max(found.error, std::abs(a - b));
    found.scale = std::max(found.scale, std::abs(a));
  }
  return found;
}

Array difference_map(const Array& first, const Array& second) {
  std::array<Rgba, 256> colours{};
  for (float levels = 0; Rgba& colour : colours) colour = heat_colour(std::log2(++levels) / 8);
  Array map(Scalar::u8, first.shape);
  std::ranges::transform(
      first.as<Rgba>(), second.as<Rgba>(), map.as<Rgba>().begin(), [&](Rgba a, Rgba b) {
        return colours[static_cast<std::size_t>(
            std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}))];
      });
  return map;
}

ComparisonRun::ComparisonRun(Simulation& leader, const BackendInfo& backend_info)
    : leader_(leader),
      leader_builds_(leader.builds()),
      first_step_(leader.steps()),
      follower_(leader, on_backend(leader.configuration(), &backend_info)) {}

bool ComparisonRun::in_step() const {
  return leader_.builds() == leader_builds_ && leader_.steps() == follower_.steps();
}

void ComparisonRun::follow(bool advance, const Pointer& pointer) {
  follower_.reconfigure(
      on_backend(leader_.configuration(), follower_.configuration().backend_info));
  follower_.camera = leader_.camera;
  if (advance) {
    follower_.step(pointer);
  } else {
    follower_.redraw();
  }
}

std::vector<ResourceError> ComparisonRun::errors() {
  std::vector<ResourceError> all;
  for (const std::string& name : leader_.dumpable())
    all.push_back(largest_error(name, leader_.read(name), follower_.read(name)));
  return all;
}

}  // namespace app
