#include "support/suggestion.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "support/text.hpp"

namespace app {
namespace {

/// Counts the letters that are added, dropped, replaced or swapped with a neighbor, ignoring case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(from[i - 1])) ==
           std::tolower(static_cast<unsigned char>(to[j - 1]));
  };
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> close_match(std::string_view word,
                                       const std::vector<std::string>& choices) {
  constexpr std::size_t most_mistakes = 3;
  std::optional<std::string> best;
  std::size_t best_distance = most_mistakes + 1;
  for (const std::string& choice : choices) {
    const std::size_t longer = std::max(word.size(), choice.size());
    if (longer - std::min(word.size(), choice.size()) >= best_distance) continue;
    const std::size_t distance = edit_distance(word, choice);
    if (distance >= best_distance || distance > longer / 3) continue;
    best = choice;
    best_distance = distance;
  }
  return best;
}

std::string unknown_word(std::string_view what, std::string_view word,
                         const std::vector<std::string>& choices) {
  constexpr std::size_t most_listed = 40;
  const std::string start = std::format("unknown {} '{}'", what, word);
  if (choices.empty()) return start + "; there are none";
  const std::string list = choices.size() > most_listed ? "" : join(choices, ", ");
  if (const auto match = close_match(word, choices)) {
    return std::format("{}; did you mean '{}'?{}", start, *match,
                       list.empty() ? "" : " The choices are: " + list);
  }
  return list.empty() ? start : start + "; choose from: " + list;
}

}  // namespace app
