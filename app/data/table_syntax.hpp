#pragma once

// The lines and cells of a table in text.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace app::table {

struct Line {
  std::string_view text;
  /// The first line of the file is 1.
  std::size_t number = 0;
};

/// Goes through the lines that are not empty, rules or comments. A quoted cell may span lines.
class LineReader {
 public:
  explicit LineReader(Line start) : rest_(start) {}

  std::optional<Line> next();
  /// Returns the text of the last comment before the line that next() has returned, if it has one.
  [[nodiscard]] std::string_view comment() const { return comment_; }

 private:
  Line rest_;
  std::string_view comment_;
};

/// A cell without its quotes and the space around it.
struct Cell {
  enum class Kind { missing, number, text };

  std::string_view text;
  Kind kind = Kind::missing;
  double value = 0;
  bool quoted = false;
};

struct Syntax {
  /// A space stands for any run of spaces and tabs.
  char separator = ',';
  char decimal_mark = '.';
  /// The number of cells in a row of data.
  std::size_t width = 0;
  /// Says what was assumed, if the text could be read in two ways.
  std::string note;
  /// Marks the columns whose decimal mark is not `decimal_mark`.
  std::vector<bool> has_other_mark;

  void split(std::string_view line, std::vector<Cell>& cells) const;
  [[nodiscard]] std::vector<Cell> split(std::string_view line) const;
};

[[noreturn]] void refuse_as_prose();

/// Returns the syntax that explains the most lines. Throws an InputError if none gives a number.
Syntax find_syntax(std::span<const Line> sample);

}  // namespace app::table
