#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace app::native {

/// A word, a literal or one other character. Comments have none.
struct Token {
  /// It points into the source.
  std::string_view text;

  bool operator==(std::string_view other) const { return text == other; }
  [[nodiscard]] bool is_word() const;
};

using Tokens = std::vector<Token>;

/// The tokens of a user's C++ or GLSL, before preprocessing. The text must outlive them.
struct SourceText {
  explicit SourceText(std::string_view text);

  /// Tells whether the source has the name, but neither declares nor defines it.
  [[nodiscard]] bool needs(std::string_view name) const;

  /// All that is outside directives.
  Tokens code;
  /// Each directive's tokens, starting with its #.
  std::vector<Tokens> directives;
};

}  // namespace app::native
