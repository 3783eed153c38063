#pragma once

#include <algorithm>
#include <format>
#include <functional>
#include <string>
#include <string_view>

#include "support/errors.hpp"

namespace app {

template <class Range, class Projection = std::identity>
std::string join(const Range& items, std::string_view separator, Projection project = {}) {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    text += std::format("{}{}", first ? "" : separator, std::invoke(project, item));
    first = false;
  }
  return text;
}

/// The item called `name`. Throws an InputError that lists the valid names if there is none.
template <class Range>
auto& find_named(Range& items, std::string_view name, std::string_view what) {
  const auto name_of = [](const auto& item) -> std::string_view { return item.name; };
  const auto found = std::ranges::find(items, name, name_of);
  if (found == std::ranges::end(items)) {
    throw InputError(
        std::format("unknown {} '{}'; choose from: {}", what, name, join(items, ", ", name_of)));
  }
  return *found;
}

inline std::string format_bytes(std::size_t bytes) {
  if (bytes < 1 << 20) return std::format("{:.1f} KiB", static_cast<double>(bytes) / 1024);
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return mebibytes < 1024 ? std::format("{:.1f} MiB", mebibytes)
                          : std::format("{:.1f} GiB", mebibytes / 1024);
}

}  // namespace app
