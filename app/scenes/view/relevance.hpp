#pragma once

#include <algorithm>

#include "plan/parameters.hpp"

namespace app::view {

/// Tells whether a parameter of the view scene changes the picture, given the values of the others.
inline bool has_effect(std::string_view name, const Parameters& values) {
  const auto needs = [&](std::string_view other, std::string_view value) {
    return std::ranges::count(values.table(), other, &Parameter::name) == 0 ||
           values.spelled(other) == value;
  };
  if (name == "density") return needs("mode", "composite");
  if (name == "level") return needs("mode", "isosurface");
  if (name.starts_with("slice_")) return needs("mode", "slices");
  if (name == "brightness") return needs("glow", "true");
  return name != "slice" || needs("single", "true");
}

}  // namespace app::view
