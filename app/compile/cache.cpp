#include "compile/cache.hpp"

#include <format>
#include <optional>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/user_folder.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) {
  return std::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

/// Empty if it cannot be read. The user or another instance may remove it at any moment.
std::string read_entry(const fs::path& path) {
  try {
    return read_file(path);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

std::optional<fs::path> cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

std::string compile_cached(const std::string& key, const std::function<std::string()>& compile,
                           const std::optional<fs::path>& folder) {
  if (!folder) return compile();
  const std::string name = digest(key);
  const fs::path path = *folder / name;

  // An entry is the digest of its key and binary together, then the binary.
  const std::string entry = read_entry(path);
  std::string binary = entry.substr(std::min(name.size(), entry.size()));
  if (entry.starts_with(digest(key + binary))) return binary;

  binary = compile();
  try {
    fs::create_directories(*folder);
    write_file(path, [&](std::ostream& file) { file << digest(key + binary) << binary; });
  } catch (const std::runtime_error&) {
    return binary;  // a read-only or full cache costs only time
  }
  return binary;
}

}  // namespace app
