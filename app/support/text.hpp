#pragma once

#include <algorithm>
#include <format>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.hpp"
#include "support/suggestion.hpp"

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

/// Returns the item called `name`. Throws an InputError that lists the valid names if there is
/// none.
template <class Range>
auto& find_named(Range& items, std::string_view name, std::string_view what) {
  const auto name_of = [](const auto& item) -> std::string_view { return item.name; };
  const auto found = std::ranges::find(items, name, name_of);
  if (found != std::ranges::end(items)) return *found;
  std::vector<std::string> names(std::ranges::size(items));
  std::ranges::transform(items, names.begin(), name_of);
  throw InputError(unknown_word(what, name, names));
}

inline std::string format_bytes(std::size_t bytes) {
  if (bytes < 1 << 20) return std::format("{:.1f} KiB", static_cast<double>(bytes) / 1024);
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return mebibytes < 1024 ? std::format("{:.1f} MiB", mebibytes)
                          : std::format("{:.1f} GiB", mebibytes / 1024);
}

}  // namespace app
