#include "compile/cache.hpp"

#include <algorithm>
#include <atomic>
#include <format>
#include <optional>
#include <vector>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/user_folder.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) {
  return std::format("{:016x}", std::hash<std::string_view>{}(bytes));
}

/// Returns nothing if the entry cannot be read. The user or another instance may remove it at any
/// moment.
std::string read_entry(const fs::path& path) {
  try {
    return read_file(path);
  } catch (const InputError&) {
    return {};
  }
}

bool is_digest(const std::string& name) {
  return name.size() == 16 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// A file takes whole blocks on the disk.
std::uintmax_t disk_usage(std::uintmax_t size) {
  constexpr std::uintmax_t block = 4096;
  return (size / block + 1) * block;
}

/// Removes the least recently used entries until `room` bytes hold the rest. Other files stay.
void trim(const fs::path& folder, std::uintmax_t room) {
  struct Entry {
    fs::path path;
    fs::file_time_type used;
    std::uintmax_t size;
  };
  std::vector<Entry> entries;
  // An error means that another process has removed the entry, or that it is not a file.
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (!is_digest(file.path().filename())) continue;
    const std::uintmax_t size = file.file_size(error);
    if (!error) entries.push_back({file, file.last_write_time(error), disk_usage(size)});
  }
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > room) fs::remove(entry.path, error);
  }
}

/// Listing a full cache is slow, so a process trims after its first write and then after each 32nd
/// of the limit. Trimming leaves room for eight processes to write that much.
void trim_when_due(const fs::path& folder, std::uintmax_t limit, std::uintmax_t written) {
  static std::atomic<std::uintmax_t> since_trim = disk_cache_limit;
  since_trim += disk_usage(written);
  if (since_trim < limit / 32) return;
  since_trim = 0;
  trim(folder, limit - limit / 4);
}

}  // namespace

std::optional<fs::path> cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

std::string compile_cached(const std::string& key, const std::function<std::string()>& compile,
                           const std::optional<fs::path>& folder, std::uintmax_t limit) {
  if (!folder) return compile();
  const std::string name = digest(key);
  const fs::path path = *folder / name;

  // An entry is the digest of its key and binary together, then the binary.
  const std::string entry = read_entry(path);
  std::string binary = entry.substr(std::min(name.size(), entry.size()));
  if (entry.starts_with(digest(key + binary))) {
    // The time of the last write stands for the last use, since many mounts keep no access times.
    std::error_code read_only;
    fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
    return binary;
  }

  binary = compile();
  try {
    fs::create_directories(*folder);
    write_file(path, [&](std::ostream& file) { file << digest(key + binary) << binary; });
    trim_when_due(*folder, limit, name.size() + binary.size());
  } catch (const std::runtime_error&) {
    return binary;  // A read-only or full cache costs only time.
  }
  return binary;
}

}  // namespace app
