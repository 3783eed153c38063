#include "data/table_title.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace app::table {
namespace {

using Cells = std::vector<Cell>;
using enum Cell::Kind;

bool has_numbers(const Cells& cells) { return std::ranges::count(cells, number, &Cell::kind) != 0; }

bool is_date_or_time(const Cell& cell) {
  return cell.kind == text &&
         cell.text.find_first_not_of("0123456789-/:.+ TZ") == std::string_view::npos &&
         cell.text.find_first_of("0123456789") == 0;
}

/// Tells whether the numbers are years in rising order, as in "Country,2020,2021".
bool lists_years(const Cells& cells) {
  double last = 1800;
  for (const Cell& cell : cells) {
    if (cell.kind != number) continue;
    if (cell.text.size() != 4 || !(cell.value > last && cell.value < 2200)) return false;
    last = cell.value;
  }
  return std::ranges::count(cells, number, &Cell::kind) > 1;
}

/// How a number is written.
struct NumberFormat {
  NumberFormat(const Cell& cell, char decimal_mark) {
    const std::string_view digits = cell.text.substr(0, cell.text.find_first_of("eEdD"));
    const std::size_t mark = digits.rfind(decimal_mark);
    decimals = mark == std::string_view::npos ? 0 : digits.size() - mark - 1;
    has_exponent = digits.size() != cell.text.size();
  }

  auto operator<=>(const NumberFormat&) const = default;

  std::size_t decimals;
  bool has_exponent;
};

class Judge {
 public:
  Judge(const Layout& layout, const Cells& line, const std::vector<Cells>& below)
      : layout_(layout), line_(line) {
    for (const Cells& cells : below) {
      if (cells.size() == layout.syntax.width && has_numbers(cells)) rows_.push_back(cells);
    }
    precedes_words_ = !below.empty() && !has_numbers(below.front());
  }

  [[nodiscard]] LineRole role() const {
    if (rows_.size() < 2) return LineRole::data;
    if (label_stands_out() || (lists_years(line_) && !most_rows(lists_years)))
      return LineRole::title;
    const std::optional<bool> keeps = keeps_fixed_format();
    if (keeps.value_or(false) || label_belongs()) return LineRole::data;
    // Any one of these also happens in data.
    const auto is_longer = [&](const Cells& row) {
      return filled_width(row) > filled_width(line_);
    };
    const std::array signs{precedes_words_, most_rows(is_longer), keeps.has_value(),
                           line_.size() < layout_.syntax.width};
    const auto count = std::ranges::count(signs, true);
    return count == 0 ? LineRole::data : count == 1 ? LineRole::unclear : LineRole::title;
  }

 private:
  /// The rows may include more titles, and a footer.
  [[nodiscard]] bool is_most(std::size_t count) const {
    return 2 * count > rows_.size() && count + 2 + rows_.size() / 8 >= rows_.size();
  }

  [[nodiscard]] bool most_rows(auto test) const {
    return is_most(static_cast<std::size_t>(std::ranges::count_if(rows_, test)));
  }

  [[nodiscard]] bool label_stands_out() const {
    for (std::size_t i = 0; i < std::min(line_.size(), layout_.syntax.width); ++i) {
      if (line_[i].kind != text) continue;
      if (!is_date_or_time(line_[i]) &&
          most_rows([&](const Cells& row) { return is_date_or_time(row[i]); }))
        return true;
      if (line_[i].text.ends_with(':') &&
          most_rows([&](const Cells& row) { return !row[i].text.ends_with(':'); }))
        return true;
    }
    return false;
  }

  /// Tells whether the line starts with a date among dates, or with the label of a fuller row.
  [[nodiscard]] bool label_belongs() const {
    const Cell& label = line_.front();
    return label.kind == text && std::ranges::any_of(rows_, [&](const Cells& row) {
             return is_date_or_time(label)
                        ? is_date_or_time(row.front())
                        : row.front().text == label.text && filled_width(row) > filled_width(line_);
           });
  }

  /// Returns the format of a column's fractions, if a program has given them all the same one.
  [[nodiscard]] std::optional<NumberFormat> fixed_format(std::size_t column) const {
    std::map<NumberFormat, std::size_t> counts;
    std::size_t gaps = 0;
    bool ends_in_zero = false;
    for (const Cells& row : rows_) {
      const Cell& cell = row[column];
      if (!std::isfinite(cell.value)) {
        ++gaps;
        continue;
      }
      const NumberFormat format(cell, layout_.syntax.decimal_mark);
      ++counts[format];
      ends_in_zero |= format.decimals != 0 && cell.text.ends_with('0');
    }
    for (const auto& [format, count] : counts) {
      const std::size_t least = format.has_exponent || ends_in_zero ? 3 : 8;
      if (format.decimals > 1 && count >= least && is_most(count + gaps)) return format;
    }
    return std::nullopt;
  }

  /// Tells whether any number has the fixed format of its column, or returns nothing if no column
  /// has one. A plain 0 suits every format.
  [[nodiscard]] std::optional<bool> keeps_fixed_format() const {
    std::optional<bool> keeps;
    for (std::size_t i = 0; i < std::min(line_.size(), layout_.syntax.width); ++i) {
      const std::optional<NumberFormat> format = fixed_format(i);
      if (!format || !std::isnormal(line_[i].value)) continue;
      keeps =
          keeps.value_or(false) || *format == NumberFormat(line_[i], layout_.syntax.decimal_mark);
    }
    return keeps;
  }

  const Layout& layout_;
  const Cells& line_;
  std::vector<Cells> rows_;
  bool precedes_words_ = false;
};

}  // namespace

LineRole judge_labeled_line(const Layout& layout, const Cells& line,
                            const std::vector<Cells>& below) {
  return Judge(layout, line, below).role();
}

}  // namespace app::table
