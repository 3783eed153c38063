#include "compile/translate/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace app::translate {
namespace {

bool is_digit(char each) { return each >= '0' && each <= '9'; }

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

/// A shift is two tokens, since `>>` may also close two templates.
std::size_t token_length(std::string_view rest) {
  if (rest.empty()) return 0;
  if (rest[0] == '"') return std::min(rest.find_first_of("\"\n", 1), rest.size() - 1) + 1;
  const std::string_view pair = rest.substr(0, 2);
  const bool number = is_digit(rest[0]) || (rest[0] == '.' && is_digit(pair.back()));
  if (!number && !is_word_character(rest[0]))
    return is_among(pair, {"==", "!=", "<=", ">=", "&&", "||", "^^", "##", "::"}) ? 2 : 1;
  const bool decimal = number && !is_among(pair, {"0x", "0X"});
  const auto continues = [&](std::size_t i) {
    const bool signs_exponent =
        is_among(rest.substr(i - 1, 2), {"e+", "e-", "E+", "E-"}) && decimal;
    return is_word_character(rest[i]) || (number && rest[i] == '.') || signs_exponent;
  };
  std::size_t length = 1;
  while (length < rest.size() && continues(length)) ++length;
  return length;
}

}  // namespace

bool is_among(std::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

Tokens::Tokens(std::string_view source) {
  bool in_directive = false;
  for (std::size_t at = 0; tokens_.empty() || !tokens_.back().text.empty();) {
    const std::size_t start = end_of_lead(source, at, in_directive);
    const std::string_view text = source.substr(start, token_length(source.substr(start)));
    in_directive |= text == "#";
    tokens_.push_back({text, source.substr(at, start - at), in_directive});
    in_directive &= !text.ends_with('\n');
    at = start + text.size();
  }
  mark_structure();
}

void Tokens::mark_structure() {
  int depth = 0;
  int directive_depth = 0;
  // Each branch of an #if starts at the same depth.
  std::vector<int> branches;
  for (std::size_t i = 0; i < size(); ++i) {
    int& current = tokens_[i].in_directive ? directive_depth : depth;
    if (at(i) == "}") current = std::max(current - 1, 0);
    tokens_[i].depth = current;
    if (at(i) == "{") ++current;
    if (at(i) == "\n") directive_depth = 0;
    if (at(i) != "#") continue;
    const std::string_view directive = at(i + 1);
    if (directive.starts_with("if")) branches.push_back(depth);
    if (directive.starts_with("el") && !branches.empty()) depth = branches.back();
    if (directive == "endif" && !branches.empty()) branches.pop_back();
    if (directive != "define") continue;
    const bool has_parameters = at(i + 3) == "(" && (*this)[i + 3].lead.empty();
    (*this)[has_parameters ? skip_to(i + 4, {}) + 1 : i + 3].starts_macro = true;
  }
}

bool Tokens::is_name(std::size_t i) const {
  return !at(i).empty() && is_word_character(at(i)[0]) && !is_digit(at(i)[0]) &&
         !is(i, {"return", "else", "do", "case", "if", "for", "while", "switch", "operator",
                 "sizeof"});
}

bool Tokens::is_global(std::size_t i) const {
  return (*this)[i].depth == 0 && !(*this)[i].in_directive;
}

std::size_t Tokens::skip_to(std::size_t i, Words ends) const {
  const bool in_directive = (*this)[i - 1].in_directive && at(i - 1) != "\n";
  for (int depth = 0; i < size(); ++i) {
    if (tokens_[i].in_directive && !in_directive) continue;
    if (at(i) == "\n" || (depth == 0 && is(i, ends))) break;
    if (is(i, {"(", "[", "{"})) ++depth;
    if (is(i, {")", "]", "}"}) && depth-- == 0) break;
  }
  return i;
}

std::size_t Tokens::opening(std::size_t i) const {
  for (int depth = 0; i < size(); --i) {
    if (is(i, {")", "]", "}"})) ++depth;
    if (is(i, {"(", "[", "{"}) && --depth == 0) return i;
  }
  return size();
}

std::string Tokens::spelling(std::size_t first, std::size_t end) const {
  std::string text;
  for (std::size_t i = first; i < end; ++i)
    (text += i == first || (*this)[i].lead.empty() ? "" : " ") += at(i);
  return text;
}

void Tokens::erase(std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < std::min(end, size()); ++i) {
    if (tokens_[i].in_directive == tokens_[first].in_directive && at(i) != "\n")
      tokens_[i].replacement = "";
  }
}

std::string Tokens::text() const {
  std::string result;
  for (const Token& token : tokens_) {
    (result += token.lead) += token.before;
    (result += token.replacement ? *token.replacement : token.text) += token.after;
  }
  return result;
}

}  // namespace app::translate
