#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace app {

/// Returns Tandem's folder in the XDG base directory `variable`, whose default is `in_home`.
inline std::optional<std::filesystem::path> user_folder(const char* variable, const char* in_home) {
  if (const char* base = std::getenv(variable); base != nullptr && *base != '\0')
    return std::filesystem::path(base) / "tandem";
  if (const char* home = std::getenv("HOME"))
    return std::filesystem::path(home) / in_home / "tandem";
  return std::nullopt;
}

}  // namespace app
