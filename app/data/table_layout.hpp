#pragma once

// Where the header and the numbers of a table lie in its text.

#include <cstdint>

#include "data/table_syntax.hpp"

namespace app::table {

/// Each core parses blocks of this many lines.
inline constexpr std::size_t block_lines = 2048;

struct Layout {
  Syntax syntax;
  /// Each runs from its first line to the end of the text.
  std::vector<Line> blocks;
  /// A column's vote is positive if it mostly holds numbers, negative if it holds text, and zero if
  /// it seems to be empty.
  std::vector<int> votes;
  /// This is empty if the columns have no names.
  std::string_view header;
  /// The numbers of the first line of data, and of the first line of the footer.
  std::size_t first_line = 0;
  std::size_t end_line = SIZE_MAX;
  std::vector<std::string> notes;

  [[nodiscard]] bool holds_numbers(std::size_t column) const {
    return column < votes.size() && votes[column] >= 0;
  }
};

/// The layout refers to `whole`. Throws an InputError if the text has no rows of numbers.
Layout find_layout(std::string_view whole);

/// Returns the number of cells up to the last one that is not empty.
std::size_t filled_width(const std::vector<Cell>& cells);

}  // namespace app::table
