#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace app::translate {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words);

struct Token {
  std::string_view text;
  /// The white space and comments before it.
  std::string_view lead;
  bool in_directive = false;
  /// It is the first of a macro's replacement.
  bool starts_macro = false;
  /// The number of braces around it. A directive counts only its own.
  int depth = 0;

  /// These three are what Tokens::text() writes in its place.
  std::string before;
  std::optional<std::string> replacement;
  std::string after;
};

/// The tokens of a source that has not been preprocessed, with the edits made to them. The line
/// break that ends a directive is a token. Queries ignore the edits, and accept any position.
class Tokens {
 public:
  /// The source must outlive this.
  explicit Tokens(std::string_view source);

  [[nodiscard]] std::size_t size() const { return tokens_.size() - 1; }
  Token& operator[](std::size_t i) { return tokens_[i < size() ? i : size()]; }
  const Token& operator[](std::size_t i) const { return tokens_[i < size() ? i : size()]; }
  [[nodiscard]] std::string_view at(std::size_t i) const { return (*this)[i].text; }
  [[nodiscard]] bool is(std::size_t i, Words words) const { return is_among(at(i), words); }
  /// Tells whether the token is an identifier, other than a keyword that starts a statement.
  [[nodiscard]] bool is_name(std::size_t i) const;
  [[nodiscard]] bool is_global(std::size_t i) const;

  /// Returns the position of the first of `ends` from `i` on that is not inside brackets, or else
  /// of whatever closes the current bracket or directive.
  [[nodiscard]] std::size_t skip_to(std::size_t i, Words ends) const;
  /// Returns the position of the bracket that the one at `i` closes.
  [[nodiscard]] std::size_t opening(std::size_t i) const;
  /// Returns the unedited tokens from `first` to before `end`, on one line.
  [[nodiscard]] std::string spelling(std::size_t first, std::size_t end) const;

  void erase(std::size_t first, std::size_t end);
  /// Returns the edited source. Every line keeps its number.
  [[nodiscard]] std::string text() const;

 private:
  void mark_structure();

  /// The last one is empty.
  std::vector<Token> tokens_;
};

}  // namespace app::translate
