#pragma once

#include <string>
#include <string_view>

#include "scene/plan.hpp"

namespace app {

/// Returns the file at `path` with its includes expanded, and with `#line N "file"` directives that
/// keep each line's origin. Files come from `sources`, or else from those built into the program.
/// `#include TANDEM_BODY` stands for the file at `body`.
std::string expand_includes(const Sources& sources, std::string_view path,
                            std::string_view body = {});

}  // namespace app
