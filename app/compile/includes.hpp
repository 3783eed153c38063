#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "plan/plan.hpp"

namespace app {

/// Called with the path of each user's file before it is looked up, so that it can be added to the
/// sources. `has_built_in` says that a built-in file is used if there is none at that path.
using SourceLoader = std::function<void(const std::string& path, bool has_built_in)>;

/// These lines surround what `#include TANDEM_BODY` expands to.
inline constexpr std::string_view body_start = "// The body starts here.\n";
inline constexpr std::string_view body_end = "// The body ends here.\n";

/// Returns the file at `path` with its includes expanded, and with `#line N "file"` directives that
/// keep each line's origin. Files come from `sources`, or else from those built into the program.
/// `#include TANDEM_BODY` stands for the file at `body`.
///
/// Conditions are left to the compiler, so an include that fails under one becomes an #error.
/// Any other failure throws an InputError with the file and line.
std::string expand_includes(const Sources& sources, std::string_view path,
                            std::string_view body = {}, const SourceLoader& load = {});

}  // namespace app
