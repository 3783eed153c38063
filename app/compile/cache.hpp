#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace app {

/// Returns $XDG_CACHE_HOME/tandem, or else ~/.cache/tandem.
std::optional<std::filesystem::path> cache_folder();

inline constexpr std::uintmax_t disk_cache_limit = std::uintmax_t{128} << 20;

/// Returns what `compile` returned for this `key` before, in this process or an earlier one. An
/// entry that is damaged is compiled again. The least recently used entries are removed to keep the
/// folder within `limit` bytes. Several processes may share the folder.
std::string compile_cached(const std::string& key, const std::function<std::string()>& compile,
                           const std::optional<std::filesystem::path>& folder = cache_folder(),
                           std::uintmax_t limit = disk_cache_limit);

}  // namespace app
