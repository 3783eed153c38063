#pragma once

// Finds the preprocessor directives in a source file, as C++ and GLSL both define them.

#include <string>
#include <string_view>
#include <vector>

namespace app {

/// A logical line: it goes on past a backslash, and through a block comment.
struct SourceLine {
  /// The line as written, without the last line break.
  std::string_view text;
  int number = 0;
  int next_number = 0;
  /// The word after the #, if the line is a directive.
  std::string directive;
  /// The rest of the directive, without comments and outer spaces.
  std::string argument;

  [[nodiscard]] bool opens_condition() const { return directive.starts_with("if"); }
  [[nodiscard]] bool is_alternative() const { return directive.starts_with("el"); }
  [[nodiscard]] bool closes_condition() const { return directive == "endif"; }
  /// Returns the identifier that the argument starts with.
  [[nodiscard]] std::string macro() const;
};

struct ScannedSource {
  /// They point into the scanned text.
  std::vector<SourceLine> lines;
  /// The macro of an include guard that surrounds all of the code, or empty.
  std::string guard;
  bool has_pragma_once = false;
};

/// Throws an InputError that names `path` and the line if a comment or an #if is not closed.
ScannedSource scan_source(std::string_view path, std::string_view text);

inline constexpr std::string_view identifier_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

}  // namespace app
