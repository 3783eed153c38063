#include "compile/local_arrays.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

namespace app {
namespace {

struct Token {
  std::string text;
  /// The white space and comments before it.
  std::string lead;
};

bool is_word_character(char each) {
  return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
}

std::size_t end_of_lead(std::string_view source, std::size_t at, bool in_directive) {
  for (;;) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("//")) {
      at += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (rest.starts_with("\\\n")) {
      at += 2;
    } else if (!rest.empty() && std::isspace(static_cast<unsigned char>(rest[0])) != 0 &&
               !(in_directive && rest[0] == '\n')) {
      ++at;
    } else {
      return at;
    }
  }
}

std::size_t end_of_token(std::string_view source, std::size_t at) {
  const char first = source[at++];
  if (first == '"') return std::min(source.find_first_of("\"\n", at), source.size() - 1) + 1;
  while (is_word_character(first) && at < source.size() && is_word_character(source[at])) ++at;
  return at;
}

/// Punctuation comes one character at a time. The line break that ends a directive is a token, and
/// the last token is empty.
std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  bool in_directive = false;
  for (std::size_t at = 0;;) {
    const std::size_t start = end_of_lead(source, at, in_directive);
    const std::size_t end = start < source.size() ? end_of_token(source, start) : start;
    const Token& token = tokens.emplace_back(std::string(source.substr(start, end - start)),
                                             std::string(source.substr(at, start - at)));
    if (token.text.empty()) return tokens;
    in_directive = token.text == "#" || (in_directive && !token.text.ends_with('\n'));
    at = end;
  }
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

class Rewriter {
 public:
  explicit Rewriter(std::string_view source) : tokens_(tokenize(source)) {}

  std::string run() {
    std::vector<char> open;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (is_among(at(i), {"(", "[", "{"})) open.push_back(at(i)[0]);
      if (is_among(at(i), {")", "]", "}"}) && !open.empty()) open.pop_back();
      if (starts_declaration(i)) rewrite_declaration(i, !open.empty() && open.back() == '(');
    }
    std::string result;
    for (std::size_t i = 0; i < tokens_.size(); ++i)
      result += tokens_[i].lead + replacements_[i].value_or(tokens_[i].text);
    return result;
  }

 private:
  /// One name in a declaration. The positions are those of its tokens.
  struct Declarator {
    std::size_t name = 0;
    std::vector<std::string> lengths;
    std::size_t after_lengths = 0;
    std::size_t end = 0;
  };

  [[nodiscard]] std::string_view at(std::size_t i) const {
    return i < tokens_.size() ? tokens_[i].text : std::string_view();
  }

  [[nodiscard]] bool is_name(std::size_t i) const {
    return !at(i).empty() && is_word_character(at(i)[0]) && std::isdigit(at(i)[0]) == 0 &&
           !is_among(at(i), {"return", "else", "do", "case", "new", "operator", "sizeof"});
  }

  /// Returns the position of the first of `ends` from `i` on that is not inside brackets, or else
  /// of the bracket that closes the current one.
  [[nodiscard]] std::size_t skip_to(std::size_t i,
                                    std::initializer_list<std::string_view> ends) const {
    for (int depth = 0; !at(i).empty(); ++i) {
      if (depth == 0 && is_among(at(i), ends)) break;
      if (is_among(at(i), {"(", "[", "{"})) ++depth;
      if (is_among(at(i), {")", "]", "}"}) && depth-- == 0) break;
    }
    return i;
  }

  /// Tells whether the token is a one-word type, as all of the dialect's are, before a name.
  [[nodiscard]] bool starts_declaration(std::size_t i) const {
    if (!is_name(i) || !is_name(i + 1) || !is_among(at(i + 2), {"[", "=", ","})) return false;
    if (is_among(at(i - 1), {"#", "define", ":", "unsigned", "signed", "long", "short"}))
      return at(i - 1) == ":" && at(i - 2) != ":";
    return !is_among(at(i), {"const", "auto"});
  }

  [[nodiscard]] Declarator read_declarator(std::size_t i) const {
    Declarator declarator{i++};
    for (; at(i) == "["; ++i) {
      std::string& length = declarator.lengths.emplace_back();
      for (const std::size_t end = skip_to(++i, {}); i < end; ++i)
        length += (tokens_[i].lead.empty() ? "" : " ") + tokens_[i].text;
    }
    declarator.after_lengths = i;
    declarator.end = skip_to(i, {",", ";", "\n"});
    return declarator;
  }

  /// An array may only be initialized by a list. Anything else is a statement after a macro.
  [[nodiscard]] bool is_plain(const Declarator& declarator) const {
    const std::size_t after = declarator.after_lengths;
    return declarator.lengths.empty() || declarator.end == after || has_list(declarator);
  }
  [[nodiscard]] bool has_list(const Declarator& declarator) const {
    return at(declarator.after_lengths) == "=" && at(declarator.after_lengths + 1) == "{";
  }

  /// Doubles the braces of an initializer, since each Array holds its elements in a member. Returns
  /// the number of elements.
  std::size_t wrap_initializer(std::size_t open, std::size_t dimensions) {
    std::size_t count = 0;
    std::size_t i = open + 1;
    for (; !is_among(at(i), {"}", ")", "]", ""}); ++count) {
      if (at(i) == "{" && dimensions > 1) wrap_initializer(i, dimensions - 1);
      i = skip_to(i, {","});
      if (at(i) == ",") ++i;
    }
    replacements_[open] = "{{";
    if (at(i) == "}") replacements_[i] = "}}";
    return count;
  }

  /// Returns the declarator's type, and removes its lengths if that is an Array.
  std::string wrap(std::string type, Declarator declarator) {
    if (declarator.lengths.empty()) return type;
    const std::size_t after = declarator.after_lengths;
    const bool listed = has_list(declarator);
    std::string& outermost = declarator.lengths.front();
    if (outermost.empty() && !listed) return type;
    const std::size_t count = listed ? wrap_initializer(after + 1, declarator.lengths.size()) : 0;
    if (outermost.empty()) outermost = std::to_string(count);
    for (std::size_t i = declarator.name + 1; i < after; ++i) replacements_[i] = "";
    for (const auto& length : std::views::reverse(declarator.lengths))
      type = std::format("::tandem::Array<{}, ({})>", type, length);
    return type;
  }

  /// A list of names becomes a declaration for each, since their types now differ.
  void rewrite_declaration(std::size_t type, bool in_parentheses) {
    std::vector<Declarator> all{read_declarator(type + 1)};
    while (!in_parentheses && at(all.back().end) == "," && is_name(all.back().end + 1))
      all.push_back(read_declarator(all.back().end + 1));
    const auto is_scalar = [](const Declarator& each) { return each.lengths.empty(); };
    if (std::ranges::all_of(all, is_scalar)) return;
    if (!in_parentheses && !is_among(at(all.back().end), {";", "\n"})) return;
    if (!std::ranges::all_of(all, [&](const Declarator& each) { return is_plain(each); })) return;
    // A declaration in the head of a loop cannot be split, so only a parameter is wrapped.
    if (in_parentheses && all.front().end != all.front().after_lengths) return;

    std::string qualifiers;
    for (std::size_t i = type - 1; is_among(at(i), {"const", "CONSTANT", "static", "constexpr"});
         --i)
      qualifiers.insert(0, std::string(at(i)) + ' ');
    const std::string element(at(type));
    replacements_[type] = wrap(element, all.front());
    for (const Declarator& next : std::span(all).subspan(1))
      replacements_[next.name - 1] = std::format("; {}{} ", qualifiers, wrap(element, next));
  }

  std::vector<Token> tokens_;
  std::vector<std::optional<std::string>> replacements_{tokens_.size()};
};

}  // namespace

std::string wrap_local_arrays(std::string_view source) { return Rewriter(source).run(); }

}  // namespace app
