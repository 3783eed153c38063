#include "compile/once.hpp"

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "compile/cache.hpp"

namespace app {
namespace {

struct Result {
  std::mutex compiling;
  std::optional<std::string> binary;
};

/// The latest results, up to `compile_memory_limit` bytes.
class RecentResults {
 public:
  /// Returns the key's result, which is empty if it is new.
  std::shared_ptr<Result> find_or_add(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) {
      entries_.push_front({key});
    } else {
      entries_.splice(entries_.begin(), entries_, found);
    }
    std::size_t bytes = 0;
    // An entry that a thread still holds stays, so that its source is not compiled twice at once.
    std::shared_ptr<Result> result = entries_.front().result;
    entries_.remove_if([&](const Entry& entry) {
      bytes += entry.key.size() + entry.binary_size;
      return bytes > compile_memory_limit && entry.result.use_count() == 1;
    });
    return result;
  }

  /// The caller must still hold the key's result.
  void set_binary_size(const std::string& key, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    std::ranges::find(entries_, key, &Entry::key)->binary_size = size;
  }

 private:
  struct Entry {
    std::string key;
    std::size_t binary_size = 0;
    std::shared_ptr<Result> result = std::make_shared<Result>();
  };

  std::mutex mutex_;
  /// The most recently used comes first.
  std::list<Entry> entries_;
};

}  // namespace

std::string compile_once(const std::string& key, const std::function<std::string()>& compile) {
  // Never destroyed, since another thread may be compiling when a library calls exit().
  static RecentResults& recent = *new RecentResults;
  const std::shared_ptr<Result> result = recent.find_or_add(key);
  const std::scoped_lock lock(result->compiling);
  if (!result->binary) {
    result->binary = compile_cached(key, compile);
    recent.set_binary_size(key, result->binary->size());
  }
  return *result->binary;
}

}  // namespace app
