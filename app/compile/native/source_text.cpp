#include "compile/native/source_text.hpp"

#include <algorithm>
#include <cctype>

#include "compile/directives.hpp"

namespace app::native {
namespace {

/// Returns the length of the comment, literal, word or character that the text starts with.
std::size_t length_of_first(std::string_view text) {
  const auto through = [&](std::string_view closing, std::size_t from) {
    return std::min(text.find(closing, from), text.size() - closing.size()) + closing.size();
  };
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.starts_with("R\"")) return through("\"", text.find(')'));
  if (text.starts_with("\\\n")) return 2;
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return end < text.size() && text[end] == text[0] ? end + 1 : 1;
  }
  std::size_t end = std::min(text.find_first_not_of(identifier_characters), text.size());
  // A number may have digit separators.
  while (std::isdigit(static_cast<unsigned char>(text[0])) != 0 && text.substr(end, 1) == "'")
    end = std::min(text.find_first_not_of(identifier_characters, end + 1), text.size());
  return std::max<std::size_t>(end, 1);
}

bool is_declared_at(const Tokens& tokens, std::size_t i) {
  const auto next = [&](std::size_t ahead) {
    return i + ahead < tokens.size() ? tokens[i + ahead].text : "";
  };
  if (next(1) == "=" && next(2) != "=") return true;
  // Only a declaration puts a word, which is its type, straight before a name.
  if (i == 0 || !tokens[i - 1].is_word()) return false;
  const std::string_view before = tokens[i - 1].text;
  if (before == "struct" || before == "class") return next(1) == "{" || next(1) == ":";
  // The name is itself the type in `static Name first` or `static Name* first`.
  if (next(1) == "*" || next(1) == "&" || (!next(1).empty() && tokens[i + 1].is_word()))
    return false;
  return std::string_view(" return case else const ").find(' ' + std::string(before) + ' ') ==
         std::string_view::npos;
}

}  // namespace

bool Token::is_word() const {
  return text[0] == '_' || std::isalpha(static_cast<unsigned char>(text[0])) != 0;
}

SourceText::SourceText(std::string_view text) {
  bool line_start = true;
  bool in_directive = false;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, length_of_first(text));
    text.remove_prefix(token.size());
    if (token == "\n") in_directive = !(line_start = true);
    if (std::isspace(static_cast<unsigned char>(token.back())) != 0 || token.starts_with("//") ||
        token.starts_with("/*"))
      continue;
    if (line_start && token == "#") {
      in_directive = true;
      directives.emplace_back();
    }
    line_start = false;
    (in_directive ? directives.back() : code).push_back({token});
  }
}

bool SourceText::needs(std::string_view name) const {
  bool used = false;
  for (const Tokens& directive : directives) {
    if (directive.size() > 2 && directive[2] == name) {
      // A default under #ifndef gives way, as it would to a compiler's option.
      if (directive[1] == "ifndef") return true;
      if (directive[1] == "define") return false;
    }
    used |= std::ranges::count(directive, name, &Token::text) != 0;
  }
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] != name) continue;
    if (is_declared_at(code, i)) return false;
    // This is a struct whose name follows an alignment, or a typedef of one.
    if (i != 0 && i + 1 < code.size() &&
        ((code[i - 1] == ")" && code[i + 1] == "{") || (code[i - 1] == "}" && code[i + 1] == ";")))
      return false;
    used = true;
  }
  return used;
}

}  // namespace app::native
