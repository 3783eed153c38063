#pragma once

#include <string>

namespace app {

/// GL's #line cannot name a file, so its sources carry the directive in a comment after this.
inline constexpr std::string_view gl_line_comment = "//";

/// A GL driver's log for `source`, with each of its line numbers turned into "FILE:LINE".
std::string with_file_names(const std::string& log, const std::string& source);

}  // namespace app
