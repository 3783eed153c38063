#include "scenes/user/entry.hpp"

#include <cmath>
#include <numeric>
#include <sstream>
#include <utility>

#include "support/text.hpp"

namespace app::folder {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string unknown(std::string_view what, std::string_view word, const Names& choices) {
  if (choices.empty()) return std::format("unknown {} '{}'; the scene has none", what, word);
  constexpr std::size_t most_listed = 16;
  return std::format(
      "unknown {} '{}'; did you mean '{}'?{}", what, word, nearest(word, choices),
      choices.size() > most_listed ? "" : " The choices are: " + join(choices, ", "));
}

}  // namespace

const std::string& nearest(std::string_view word, const Names& choices) {
  return *std::ranges::min_element(
      choices, {}, [&](const std::string& choice) { return edit_distance(word, choice); });
}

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
  if (found == choices.end()) refuse(unknown(what, text(), choices));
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
      member.refuse(unknown("key", member.key_, keys));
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
