#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace app {

/// Returns the choice that `word` is most likely a misspelling of, or nothing if none is close.
/// A close choice differs by at most one typing mistake for every three letters.
std::optional<std::string> close_match(std::string_view word,
                                       const std::vector<std::string>& choices);

/// Returns a message for a `word` that is not among `choices`, which are each a `what`.
std::string unknown_word(std::string_view what, std::string_view word,
                         const std::vector<std::string>& choices);

}  // namespace app
