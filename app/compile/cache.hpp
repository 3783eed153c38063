#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace app {

/// $XDG_CACHE_HOME/tandem, or else ~/.cache/tandem.
std::optional<std::filesystem::path> cache_folder();

/// What `compile` returned for this `key` before, in this process or an earlier one. An entry that
/// is damaged is compiled again.
std::string compile_cached(const std::string& key, const std::function<std::string()>& compile,
                           const std::optional<std::filesystem::path>& folder = cache_folder());

}  // namespace app
