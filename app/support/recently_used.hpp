#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace app {

/// Keeps values by key for as long as someone holds them, and a bounded number of others beyond
/// that. The least recently used of those are destroyed first.
template <class Value>
class RecentlyUsed {
 public:
  /// Makes sure that at least `count` values that nobody holds are kept.
  void reserve(std::size_t count) { capacity_ = std::max(capacity_, count); }

  /// Returns the value for `key`, which is constructed from `arguments` if there is none.
  template <class... Arguments>
  std::shared_ptr<Value> get(const std::string& key, Arguments&&... arguments) {
    auto found = entries_.find(key);
    if (found == entries_.end()) {
      evict();
      const auto value = std::make_shared<Value>(std::forward<Arguments>(arguments)...);
      found = entries_.emplace(key, Entry{value}).first;
    }
    found->second.last_use = ++uses_;
    return found->second.value;
  }

  void erase(const std::string& key) { entries_.erase(key); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::shared_ptr<Value> value;
    std::uint64_t last_use = 0;
  };

  void evict() {
    std::vector<typename std::map<std::string, Entry>::iterator> unheld;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->second.value.use_count() == 1) unheld.push_back(entry);
    }
    std::ranges::sort(unheld, std::greater{}, [](auto entry) { return entry->second.last_use; });
    for (; unheld.size() >= capacity_; unheld.pop_back()) entries_.erase(unheld.back());
  }

  std::map<std::string, Entry> entries_;
  std::size_t capacity_ = 64;
  std::uint64_t uses_ = 0;
};

}  // namespace app
