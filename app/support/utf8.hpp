#pragma once

#include <string>

namespace app {

/// Returns the text with U+FFFD in place of any bytes that are not UTF-8.
std::string to_valid_utf8(const std::string& text);

}  // namespace app
