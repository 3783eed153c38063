#include "compile/directives.hpp"

#include <algorithm>
#include <format>

#include "support/errors.hpp"

namespace app {
namespace {

[[noreturn]] void refuse(std::string_view path, int line, std::string_view why) {
  throw InputError(std::format("{}:{}: {}", path, line, why));
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_not_of(identifier_characters));
}

/// Removes one logical line from the front of `text`, and returns it without its comments.
std::string take_code(std::string_view& text, std::string_view path, int number) {
  std::string code;
  char quote = 0;
  bool in_line_comment = false;
  while (!text.empty() && text.front() != '\n') {
    std::size_t length = 1;
    if (text.starts_with("\\\n")) {
      length = 2;
    } else if (in_line_comment || (quote == 0 && text.starts_with("//"))) {
      in_line_comment = true;
    } else if (quote == 0 && text.starts_with("/*")) {
      const std::size_t end = text.find("*/", 2);
      if (end == std::string_view::npos) refuse(path, number, "this comment has no closing */");
      length = end + 2;
      code += ' ';
    } else {
      const char next = text.front();
      if (quote != 0 && next == '\\') length = std::min<std::size_t>(2, text.size());
      // An apostrophe after a digit separates digits.
      const bool after_word =
          !code.empty() && identifier_characters.find(code.back()) != std::string_view::npos;
      if (next == quote) {
        quote = 0;
      } else if (quote == 0 && (next == '"' || (next == '\'' && !after_word))) {
        quote = next;
      }
      code += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return code;
}

/// Returns the macro that the line requires to be undefined, in any of the usual spellings, or
/// empty.
std::string macro_tested_by(const SourceLine& line) {
  if (line.directive == "ifndef") return line.macro();
  std::string test = line.argument;
  std::erase_if(test, [](char each) { return each == ' ' || each == '(' || each == ')'; });
  constexpr std::string_view undefined = "!defined";
  if (line.directive != "if" || !test.starts_with(undefined)) return {};
  test.erase(0, undefined.size());
  return first_word(test) == test ? test : "";
}

/// `code` holds the lines that are more than comments. Their conditions are balanced.
std::string guard_of(const std::vector<SourceLine>& code) {
  if (code.size() < 3 || code[1].directive != "define") return {};
  std::string macro = macro_tested_by(code[0]);
  if (macro != code[1].macro()) return {};
  int depth = 0;
  for (const SourceLine& line : code) {
    if (line.opens_condition()) ++depth;
    if (line.closes_condition()) --depth;
    if ((depth == 1 && line.is_alternative()) || (depth == 0 && &line != &code.back())) return {};
  }
  return macro;
}

}  // namespace

std::string SourceLine::macro() const { return std::string(first_word(argument)); }

ScannedSource scan_source(std::string_view path, std::string_view text) {
  ScannedSource source;
  std::vector<SourceLine> code_lines;
  std::vector<int> open_conditions;
  for (int number = 1; !text.empty(); text.remove_prefix(text.empty() ? 0 : 1)) {
    const std::string_view before = text;
    const std::string code = take_code(text, path, number);
    SourceLine line{before.substr(0, before.size() - text.size()), number};
    line.next_number = number += 1 + static_cast<int>(std::ranges::count(line.text, '\n'));
    if (trimmed(code).starts_with('#')) {
      const std::string_view rest = trimmed(trimmed(code).substr(1));
      line.directive = first_word(rest);
      line.argument = trimmed(rest.substr(line.directive.size()));
    }
    if (line.opens_condition()) open_conditions.push_back(line.number);
    if ((line.is_alternative() || line.closes_condition()) && open_conditions.empty())
      refuse(path, line.number, std::format("this #{} has no #if", line.directive));
    if (line.closes_condition()) open_conditions.pop_back();
    if (line.directive == "pragma" && line.argument == "once") {
      source.has_pragma_once = true;
    } else if (!trimmed(code).empty()) {
      code_lines.push_back(line);
    }
    source.lines.push_back(std::move(line));
  }
  if (!open_conditions.empty()) refuse(path, open_conditions.back(), "this #if has no #endif");
  source.guard = guard_of(code_lines);
  return source;
}

}  // namespace app
