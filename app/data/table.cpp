#include "data/table.hpp"

#include <algorithm>
#include <cmath>

#include "data/number_text.hpp"
#include "data/records.hpp"
#include "data/table_layout.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using table::block_lines;
using table::Cell;
using table::filled_width;
using table::Line;
using table::LineReader;
using Cells = std::vector<Cell>;
using enum Cell::Kind;

/// Returns the text without its byte order mark, and in UTF-8 if that was UTF-16's.
std::string decoded(std::string text) try {
  if (text.starts_with(utf8_byte_order_mark))
    return std::move(text.erase(0, utf8_byte_order_mark.size()));
  const std::size_t high = text.starts_with("\xff\xfe") ? 1 : 0;
  if (high == 0 && !text.starts_with("\xfe\xff")) return text;
  std::u16string units;
  for (std::size_t i = 2; i + 1 < text.size(); i += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(text[i + high]) << 8 |
                                   static_cast<unsigned char>(text[i + 1 - high]));
  }
  if (units.starts_with(u'\0')) throw InputError("it is text in UTF-32; save it as UTF-8");
  // A path is the standard library's only converter from UTF-16 that is not deprecated.
  return std::filesystem::path(units).string();
} catch (const std::filesystem::filesystem_error&) {
  throw InputError("it begins like UTF-16 text, but is not valid");
}

class TableReader {
 public:
  explicit TableReader(const InputFile& file) : file_(file) {
    require_host_memory({file.size()}, Scalar::u8);
    file.expect_work(4 * file.size());
    text_ = decoded(file.contents());
  }

  Dataset read() {
    layout_ = table::find_layout(text_);
    dataset_.notes = layout_.notes;
    choose_columns();
    parse_rows();
    drop_empty_columns();
    // One line of words with a number in it is only a title.
    if (dataset_.values.shape.front() == 1 && layout_.header.empty() &&
        std::ranges::min(layout_.votes) < 0)
      table::refuse_as_prose();
    // Numbers above the columns label a matrix's axis.
    if (std::ranges::all_of(dataset_.columns, [&](const std::string& name) {
          return name.empty() || parse_number(name, layout_.syntax.decimal_mark);
        }))
      dataset_.columns.clear();
    return std::move(dataset_);
  }

 private:
  [[nodiscard]] std::vector<std::string> names_in(const Cells& cells) const {
    std::vector<std::string> names;
    if (cells.size() + 1 == layout_.syntax.width && layout_.votes.back() != 0) names.emplace_back();
    for (const Cell& cell : cells) names.emplace_back(cell.text);
    names.resize(layout_.syntax.width);
    return names;
  }

  void choose_columns() {
    const std::vector<std::string> names = layout_.header.empty()
                                               ? std::vector<std::string>(layout_.syntax.width)
                                               : names_in(layout_.syntax.split(layout_.header));
    // pandas and R number the rows in a first column that has no name.
    const bool has_row_labels = !layout_.header.empty() && names.size() > 1 &&
                                (names[0].empty() || names[0] == "Unnamed: 0");
    if (has_row_labels && layout_.holds_numbers(0))
      dataset_.notes.emplace_back(
          "the first column has no name, so it is read as the rows' labels and left out");
    std::vector<std::string> left_out;
    for (std::size_t i = has_row_labels ? 1 : 0; i < layout_.syntax.width; ++i) {
      if (layout_.holds_numbers(i)) {
        chosen_.push_back(i);
        dataset_.columns.push_back(names[i]);
      } else {
        left_out.push_back(names[i].empty() ? std::to_string(i + 1) : names[i]);
      }
    }
    if (chosen_.empty()) table::refuse_as_prose();
    if (!left_out.empty())
      dataset_.notes.push_back("these columns hold text, and are left out: " +
                               join(left_out, ", "));
  }

  void parse_row(const Line& line, Cells& cells, std::vector<double>& values) const {
    layout_.syntax.split(line.text, cells);
    // Only a separator shows which cells are missing, and a last line with no end may be cut off.
    const bool may_be_short =
        layout_.syntax.separator != ' ' && line.text.end() != std::string_view(text_).end();
    if (filled_width(cells) > layout_.syntax.width ||
        (cells.size() <= chosen_.back() && !may_be_short && layout_.votes[cells.size()] != 0)) {
      throw InputError(std::format("line {} has {} cells, but the other rows have {}", line.number,
                                   cells.size(), layout_.syntax.width));
    }
    for (const std::size_t column : chosen_) {
      if (column < cells.size() && cells[column].kind == text) {
        throw InputError(std::format(
            "line {}, column {} holds '{:.40}', but the rest of that column holds numbers{}",
            line.number, column + 1, cells[column].text,
            layout_.syntax.decimal_mark == ',' ? " with a decimal comma" : ""));
      }
      values.push_back(column < cells.size() ? cells[column].value : NAN);
    }
  }

  void parse_rows() {
    require_host_memory({layout_.blocks.size() - 1, block_lines, chosen_.size()}, Scalar::f64);
    std::vector<std::vector<double>> values(layout_.blocks.size());
    std::vector<std::string> errors(layout_.blocks.size());
    in_parallel(layout_.blocks.size(), [&](std::size_t block) {
      LineReader lines(layout_.blocks[block]);
      Cells cells;
      std::optional<Line> line;
      try {
        for (std::size_t i = 0; i < block_lines && (line = lines.next()); ++i) {
          // Files that were joined repeat their header.
          if (line->number >= layout_.first_line && line->number < layout_.end_line &&
              line->text != layout_.header)
            parse_row(*line, cells, values[block]);
        }
      } catch (const InputError& error) {
        errors[block] = error.what();
      }
      file_.count_work(4 * file_.size() / layout_.blocks.size());
    });
    std::size_t count = 0;
    for (std::size_t block = 0; block < layout_.blocks.size(); ++block) {
      if (!errors[block].empty()) throw InputError(errors[block]);
      count += values[block].size();
    }
    dataset_.values = Array(Scalar::f64, {count / chosen_.size(), chosen_.size()});
    auto next = dataset_.values.as<double>().begin();
    for (const std::vector<double>& block : values) next = std::ranges::copy(block, next).out;
  }

  /// Separators before and after the cells make columns with nothing in them.
  void drop_empty_columns() {
    const std::span<const double> values = dataset_.values.as<double>();
    const auto is_empty = [&](std::size_t column) {
      for (std::size_t i = column; layout_.votes[chosen_[column]] == 0 && i < values.size();
           i += chosen_.size()) {
        if (!std::isnan(values[i])) return false;
      }
      return layout_.votes[chosen_[column]] == 0;
    };
    for (std::size_t column = 0; column < chosen_.size(); ++column) {
      if (!dataset_.columns[column].empty() && is_empty(column))
        dataset_.notes.push_back(
            std::format("the column '{}' is empty, and is left out", dataset_.columns[column]));
    }
    std::size_t first = 0;
    std::size_t end = chosen_.size();
    while (first < end && is_empty(first)) ++first;
    while (first < end && is_empty(end - 1)) --end;
    std::vector<std::size_t> kept;
    std::vector<std::string> names;
    for (std::size_t column = first; column < end; ++column) {
      // An empty column within a matrix is part of it.
      if (!layout_.header.empty() && is_empty(column)) continue;
      kept.push_back(column);
      names.push_back(dataset_.columns[column]);
    }
    if (kept.empty() || values.empty()) table::refuse_as_prose();
    if (kept.size() == chosen_.size()) return;
    dataset_.values = select_columns(dataset_.values, kept);
    dataset_.columns = std::move(names);
  }

  const InputFile& file_;
  std::string text_;
  table::Layout layout_;
  std::vector<std::size_t> chosen_;
  Dataset dataset_{.form = Dataset::Form::table};
};

}  // namespace

Dataset read_table(const InputFile& file) { return TableReader(file).read(); }

}  // namespace app
