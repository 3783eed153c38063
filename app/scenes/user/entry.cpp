#include "scenes/user/entry.hpp"

#include <cmath>
#include <sstream>

#include "support/suggestion.hpp"
#include "support/text.hpp"

namespace app::folder {

std::string Entry::location() const {
  const toml::source_region& place = node_->source();
  return std::format("{}:{}", place.path ? *place.path : "scene.toml", place.begin.line);
}

void Entry::refuse(std::string_view why) const {
  throw InputError(std::format("{}: {}", location(), why));
}

void Entry::expected(std::string_view what) const {
  std::ostringstream found;
  if (node_->is_value()) {
    found << toml::toml_formatter(*node_);
  } else {
    found << (is_list() ? "a list" : "a table");
  }
  refuse(std::format("'{}' must be {}, not {}", key_, what, found.str()));
}

std::string Entry::text() const {
  if (!is_text()) expected("text in quotes");
  return node_->as_string()->get();
}

bool Entry::flag() const {
  if (!node_->is_boolean()) expected("true or false");
  return node_->as_boolean()->get();
}

double Entry::number(double least, double most) const {
  if (!node_->is_number()) expected("a number");
  const double value = node_->value_or(std::nan(""));
  if (!(value >= least && value <= most))
    expected(std::format("from {:.12g} to {:.12g}", least, most));
  return value;
}

unsigned Entry::whole(unsigned least, unsigned most) const {
  const double value = number(least, most);
  if (value != std::floor(value)) expected("a whole number");
  return static_cast<unsigned>(value);
}

std::size_t Entry::choice(const Names& choices, std::string_view what) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) refuse(unknown_word(what, text(), choices));
  return static_cast<std::size_t>(found - choices.begin());
}

std::vector<Entry> Entry::items() const {
  if (!is_list()) return {*this};
  std::vector<Entry> items;
  for (const toml::node& item : *node_->as_array()) items.emplace_back(item, key_);
  return items;
}

const toml::table& Entry::table() const {
  if (!node_->is_table()) expected("a table");
  return *node_->as_table();
}

std::vector<Entry> Entry::members() const {
  std::vector<Entry> members;
  for (const auto& [key, node] : table()) members.emplace_back(node, std::string(key.str()));
  std::ranges::sort(members, [](const Entry& a, const Entry& b) {
    return a.node_->source().begin < b.node_->source().begin;
  });
  return members;
}

void Entry::allow_only(const Names& keys) const {
  for (const Entry& member : members()) {
    if (std::ranges::count(keys, member.key_) == 0)
      member.refuse(unknown_word("key", member.key_, keys));
  }
}

std::optional<Entry> Entry::find(std::string_view key) const {
  const toml::node* node = table().get(key);
  return node != nullptr ? std::optional(Entry(*node, std::string(key))) : std::nullopt;
}

Entry Entry::operator[](std::string_view key) const {
  const std::optional<Entry> found = find(key);
  if (!found) refuse(std::format("'{}' needs the key '{}'", key_, key));
  return *found;
}

}  // namespace app::folder
