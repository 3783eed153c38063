#include "data/number_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace app {
namespace {

constexpr std::string_view digits = "0123456789";

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end() || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc{}) return value;
  const bool tiny = text.find('-', 1) != std::string::npos ||
                    text.substr(text.starts_with('-') ? 1 : 0).starts_with("0.");
  return std::copysign(tiny ? 0 : HUGE_VAL, text.starts_with('-') ? -1 : 1);
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Moves the digits at the front of `text` to the end of `plain`, and returns their number.
std::size_t take_digits(std::string_view& text, std::string& plain) {
  const std::size_t count = std::min(text.find_first_not_of(digits), text.size());
  plain += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

bool take_sign(std::string_view& text, std::string& plain) {
  constexpr std::string_view unicode_minus = "\xe2\x88\x92";
  if (!take(text, "-") && !take(text, unicode_minus)) return take(text, "+");
  plain += '-';
  return true;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (decimal_mark == '.' || text.find('.') == std::string::npos) {
    if (const std::optional<double> value = parse_plain(text)) return value;
  }
  std::string plain;
  take_sign(text, plain);
  if (text == "inf" || text == "Inf" || text == "Infinity") return parse_plain(plain + "inf");
  const bool starts_with_zero = text.starts_with('0');
  const std::size_t leading = take_digits(text, plain);
  // The last three are spaces that do not break, in UTF-8 and in Latin-1.
  const std::array<std::string_view, 7> group_marks{decimal_mark == '.' ? "," : ".",
                                                    "'",
                                                    "\xe2\x80\x99",
                                                    " ",
                                                    "\xc2\xa0",
                                                    "\xe2\x80\xaf",
                                                    "\xa0"};
  const auto* mark =
      std::ranges::find_if(group_marks, [&](auto each) { return text.starts_with(each); });
  while (mark != group_marks.end() && take(text, *mark)) {
    if (leading < 1 || leading > 3 || starts_with_zero || take_digits(text, plain) != 3)
      return std::nullopt;
  }
  const bool has_fraction = take(text, {&decimal_mark, 1});
  if (has_fraction) plain += '.';
  if (has_fraction && take_digits(text, plain) == 0 && decimal_mark == ',') return std::nullopt;
  if (text.empty()) return parse_plain(plain);

  // Fortran leaves out the letter of an exponent that has three digits.
  const bool has_letter = text.find_first_of("eEdD") == 0;
  if (has_letter) text.remove_prefix(1);
  const bool has_sign = take_sign(text, plain += 'e');
  const std::size_t exponent = take_digits(text, plain);
  if (!text.empty() || !(has_letter || (has_fraction && has_sign && exponent == 3)))
    return std::nullopt;
  return parse_plain(plain);
}

}  // namespace app
