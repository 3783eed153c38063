#pragma once

#include <optional>
#include <string_view>

namespace app {

/// Reads a number as programs and spreadsheets write them: "+1.5", "1.5D-3", "1.5-100", "nan", or
/// with groups of three digits as in "1,234.5". `decimal_mark` is '.' or ','.
std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

}  // namespace app
