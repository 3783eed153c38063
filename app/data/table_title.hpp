#pragma once

// A title such as "Run 7" has the form of a row of data with a label. Only the rows below it can
// tell the two apart.

#include "data/table_layout.hpp"

namespace app::table {

enum class LineRole { data, title, unclear };

/// Judges a line that has text and numbers where the table has them, and no header above it.
/// `below` holds the cells of the next lines.
LineRole judge_labeled_line(const Layout& layout, const std::vector<Cell>& line,
                            const std::vector<std::vector<Cell>>& below);

}  // namespace app::table
