#include "compile/once.hpp"

#include <mutex>
#include <optional>
#include <unordered_map>

#include "compile/cache.hpp"

namespace app {
namespace {

struct Entry {
  std::mutex compiling;
  std::optional<std::string> binary;
};

Entry& entry_for(const std::string& key) {
  static std::mutex mutex;
  static std::unordered_map<std::string, Entry> entries;
  const std::scoped_lock lock(mutex);
  return entries[key];
}

}  // namespace

std::string compile_once(const std::string& key, const std::function<std::string()>& compile) {
  Entry& entry = entry_for(key);
  const std::scoped_lock lock(entry.compiling);
  if (!entry.binary) entry.binary = compile_cached(key, compile);
  return *entry.binary;
}

}  // namespace app
