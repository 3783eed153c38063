#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <memory>
#include <string>

namespace app {

/// Keeps values by key for as long as someone holds them, and a bounded number of others beyond
/// that. The least recently used of those are destroyed first.
template <class Value>
class RecentlyUsed {
 public:
  /// Returns how much of the capacity an entry takes.
  using Weight = std::function<std::size_t(const std::string& key, const Value&)>;

  /// Without `weight`, the capacity is a number of values.
  explicit RecentlyUsed(std::size_t capacity = 64, Weight weight = {})
      : capacity_(capacity), weight_(std::move(weight)) {}

  /// Makes sure that at least `count` values that nobody holds are kept.
  void reserve(std::size_t count) { capacity_ = std::max(capacity_, count); }

  /// Returns the value for `key`, which is constructed from `arguments` if there is none.
  template <class... Arguments>
  std::shared_ptr<Value> get(const std::string& key, Arguments&&... arguments) {
    auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end())
      found = entries_.insert(
          found, {key, std::make_shared<Value>(std::forward<Arguments>(arguments)...)});
    entries_.splice(entries_.begin(), entries_, found);
    std::shared_ptr<Value> value = found->value;
    std::size_t unheld = 0;
    entries_.remove_if([&](const Entry& entry) {
      if (entry.value.use_count() > 1) return false;
      unheld += weight_ ? weight_(entry.key, *entry.value) : 1;
      return unheld > capacity_;
    });
    return value;
  }

  void erase(const std::string& key) {
    entries_.remove_if([&](const Entry& entry) { return entry.key == key; });
  }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<Value> value;
  };

  std::size_t capacity_;
  Weight weight_;
  /// The most recently used comes first.
  std::list<Entry> entries_;
};

}  // namespace app
