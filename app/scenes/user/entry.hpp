#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "support/errors.hpp"

namespace app::folder {

using Names = std::vector<std::string>;

template <class Range>
Names names_of(const Range& items) {
  Names names;
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// A value in scene.toml. Whatever is wrong with it throws an InputError with the file and line.
class Entry {
 public:
  /// The node must outlive the entry.
  Entry(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_text() const { return node_->is_string(); }
  [[nodiscard]] bool is_list() const { return node_->is_array(); }
  [[nodiscard]] bool is_flag() const { return node_->is_boolean(); }
  /// "FILE:LINE".
  [[nodiscard]] std::string location() const;
  [[noreturn]] void refuse(std::string_view why) const;
  /// Returns what `action` returns. An InputError from it gets this entry's file and line.
  template <class Action>
  auto locate_errors(const Action& action) const try {
    return action();
  } catch (const InputError& error) {
    refuse(error.what());
  }

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double least = -1e38, double most = 1e38) const;
  [[nodiscard]] unsigned whole(unsigned least, unsigned most) const;
  /// Returns the place of this text among `choices`, which are each a `what`.
  [[nodiscard]] std::size_t choice(const Names& choices, std::string_view what) const;
  /// A lone value counts as a list of one.
  [[nodiscard]] std::vector<Entry> items() const;

  /// Returns a table's members, in the file's order.
  [[nodiscard]] std::vector<Entry> members() const;
  void allow_only(const Names& keys) const;
  [[nodiscard]] std::optional<Entry> find(std::string_view key) const;
  [[nodiscard]] Entry operator[](std::string_view key) const;
  /// Returns the items of the member `key`, or none if it is absent.
  [[nodiscard]] std::vector<Entry> items_of(std::string_view key) const {
    const std::optional<Entry> list = find(key);
    return list ? list->items() : std::vector<Entry>{};
  }

 private:
  [[noreturn]] void expected(std::string_view what) const;
  [[nodiscard]] const toml::table& table() const;

  const toml::node* node_;
  std::string key_;
};

}  // namespace app::folder
