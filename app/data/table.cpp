#include "data/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>

#include "data/number_text.hpp"
#include "data/records.hpp"
#include "data/table_syntax.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace app {
namespace {

using table::Cell;
using table::Line;
using table::LineReader;
using Cells = std::vector<Cell>;
using enum Cell::Kind;

/// Each core parses blocks of this many lines.
constexpr std::size_t block_lines = 2048;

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

/// Returns the number of cells up to the last one that is not empty.
std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width != 0 && cells[width - 1].text.empty()) --width;
  return width;
}

/// Tells whether a cell is a word, rather than a number with a mistake in it.
bool is_word(const Cell& cell) {
  return cell.kind == text && cell.text.find_first_of("0123456789+-.") != 0;
}

bool is_unit(const Cell& cell) {
  constexpr std::string_view units =
      " - % s ms us ns min h m mm cm km um nm kg g K C V mV A mA W J N Pa kPa bar Hz deg rad ";
  return cell.text.empty() || cell.text.find_first_of("([") == 0 ||
         (cell.text.size() <= 6 && cell.text.find_first_of("/\xb0") != std::string::npos) ||
         units.find(std::format(" {} ", cell.text)) != std::string::npos;
}

class TableReader {
 public:
  explicit TableReader(const InputFile& file) : file_(file) {
    require_host_memory({file.size()}, Scalar::u8);
    file.expect_work(4 * file.size());
    text_ = decoded(file.contents());
  }

  Dataset read() {
    scan_lines();
    syntax_ = table::find_syntax(sample_);
    if (!syntax_.note.empty()) dataset_.notes.push_back(syntax_.note);
    classify_columns();
    find_header();
    find_footer();
    choose_columns();
    parse_rows();
    drop_empty_columns();
    // One line of words with a number in it is only a title.
    if (dataset_.values.shape.front() == 1 && header_.empty() && std::ranges::min(votes_) < 0)
      table::refuse_as_prose();
    // Numbers above the columns label a matrix's axis.
    if (std::ranges::all_of(dataset_.columns, [&](const std::string& name) {
          return name.empty() || parse_number(name, syntax_.decimal_mark);
        }))
      dataset_.columns.clear();
    return std::move(dataset_);
  }

 private:
  /// Finds the blocks, the last lines, and a sample that has the first lines and some from the
  /// rest.
  void scan_lines() {
    constexpr std::size_t sampled_bytes = std::size_t{1} << 19;
    LineReader lines({text_, 1});
    for (std::size_t count = 0; const std::optional<Line> line = lines.next(); ++count) {
      const auto offset = static_cast<std::size_t>(line->text.data() - text_.data());
      if (count % block_lines == 0)
        blocks_.push_back({std::string_view(text_).substr(offset), line->number});
      if (count < 1000 && (count < 8 || offset < sampled_bytes)) {
        sample_.push_back(*line);
        comments_.push_back(lines.comment());
      }
      last_lines_.push_back(*line);
      if (last_lines_.size() > 32) last_lines_.pop_front();
    }
    for (std::size_t block = 1; block < blocks_.size(); block += 1 + blocks_.size() / 256)
      sample_.push_back(LineReader(blocks_[block]).next().value_or(Line{}));
  }

  /// Returns a vote for each column, which is above zero if the column mostly holds numbers.
  [[nodiscard]] std::vector<int> votes_for(const table::Syntax& syntax) const {
    std::vector<int> votes(syntax.width);
    for (const Line& line : sample_) {
      const Cells cells = syntax.split(line.text);
      if (cells.size() != syntax.width || std::ranges::count(cells, number, &Cell::kind) == 0)
        continue;
      for (std::size_t i = 0; i < cells.size(); ++i)
        votes[i] += cells[i].kind == number ? 3 : cells[i].kind == text ? -2 : 0;
    }
    return votes;
  }

  /// A column that seems to be text may hold numbers with the other decimal mark.
  void classify_columns() {
    votes_ = votes_for(syntax_);
    table::Syntax mixed = syntax_;
    for (const int vote : votes_) mixed.has_other_mark.push_back(vote < 0);
    votes_ = votes_for(syntax_ = mixed);
  }

  [[nodiscard]] bool holds_numbers(std::size_t column) const {
    return column < votes_.size() && votes_[column] >= 0;
  }

  /// Counts the cells that lie in columns of numbers and satisfy the test.
  [[nodiscard]] std::size_t count_in_numbers(const Cells& cells, auto test) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < cells.size(); ++i)
      count += holds_numbers(i) && test(cells[i]) ? 1 : 0;
    return count;
  }

  [[nodiscard]] std::size_t numbers_in(const Cells& cells) const {
    return count_in_numbers(cells, [](const Cell& cell) { return cell.kind == number; });
  }

  [[nodiscard]] bool has_words(const Cells& cells) const {
    return count_in_numbers(cells, is_word) != 0;
  }

  /// Tells whether the first column holds text, or counts the rows.
  [[nodiscard]] bool starts_with_row_labels() const {
    const auto label = [&](std::size_t from_end) {
      const Cells cells = syntax_.split(sample_[comments_.size() - from_end].text);
      return cells.empty() ? NAN : cells.front().value;
    };
    return !holds_numbers(0) || (comments_.size() > 2 && label(1) == label(2) + 1);
  }

  /// Tells whether the cells could name the columns. R leaves out the name of the first.
  [[nodiscard]] bool could_be_header(const Cells& cells) const {
    const auto used = static_cast<std::size_t>(
        std::ranges::find_if(votes_.rbegin(), votes_.rend(), [](int vote) { return vote != 0; })
            .base() -
        votes_.begin());
    const std::size_t width = filled_width(cells);
    return width != 0 && width <= syntax_.width &&
           (width >= used ||
            (width > 1 && cells.size() + 1 == syntax_.width &&
             std::ranges::count(cells, number, &Cell::kind) == 0 && starts_with_row_labels()));
  }

  /// pandas writes ",0,1,2" above columns that have no names.
  static bool is_numbering(const Cells& cells) {
    for (std::size_t i = 1; i < cells.size(); ++i) {
      if (cells[i].text != std::to_string(i - 1)) return false;
    }
    return cells.size() > 2 && cells.front().text.empty();
  }

  [[nodiscard]] bool is_plain_header(const Cells& cells) const {
    return numbers_in(cells) == 0 && has_words(cells) && could_be_header(cells);
  }

  /// Tells whether the cells are a word and then an axis, as in "wavelength,400,500,600".
  static bool labels_matrix(const Cells& cells) {
    const auto values = std::span(cells).subspan(1);
    const auto is_ordered = [&](auto order) {
      return std::ranges::is_sorted(values, order, &Cell::value);
    };
    return is_word(cells.front()) &&
           cells.front().text.find_first_of("0123456789") == std::string::npos &&
           (is_ordered(std::less{}) || is_ordered(std::greater{}));
  }

  [[nodiscard]] bool starts_data(std::size_t index) const {
    const Cells cells = syntax_.split(sample_[index].text);
    const std::size_t numbers = numbers_in(cells);
    const std::size_t words = count_in_numbers(cells, is_word);
    if (numbers == 0 || words > 1 || is_numbering(cells)) return false;
    if (words == 0 && filled_width(cells) == syntax_.width) return true;
    if (cells.size() > syntax_.width && is_word(cells[syntax_.width])) return false;
    // A row that is incomplete or has a word in it is a title if a header follows it.
    for (std::size_t later = index + 1; later < std::min(index + 64, comments_.size()); ++later) {
      const Cells others = syntax_.split(sample_[later].text);
      if (is_plain_header(others)) return false;
      if (!has_words(others) && filled_width(others) == syntax_.width) break;
    }
    if (words == 0)
      return cells.size() >= syntax_.width || (syntax_.separator != ' ' && cells.size() > 1);
    // Then it is data with a mistake, which is reported, unless it can only be a header or a title.
    if (cells.size() != syntax_.width) return false;
    const bool below_header = index != 0 && is_plain_header(syntax_.split(sample_[index - 1].text));
    return below_header ||
           (filled_width(cells) == syntax_.width && numbers > 1 && !labels_matrix(cells));
  }

  void find_header() {
    std::size_t first = 0;
    while (first < comments_.size() && !starts_data(first)) ++first;
    if (first == comments_.size()) throw InputError("none of its first lines is a row of numbers");
    first_line_ = sample_[first].number;
    const auto cells_above = [&](std::size_t rows) {
      return rows > first ? Cells{} : syntax_.split(sample_[first - rows].text);
    };
    const auto is_all_words = [](const Cells& cells) {
      return std::ranges::count(cells, number, &Cell::kind) == 0;
    };
    std::size_t titles = first;
    if (could_be_header(cells_above(1))) {
      // A row of units may lie between the names and the data.
      const bool has_units = could_be_header(cells_above(2)) && is_all_words(cells_above(2)) &&
                             cells_above(2).size() == cells_above(1).size() &&
                             std::ranges::all_of(cells_above(1), is_unit);
      titles -= has_units ? 2 : 1;
      header_ = sample_[titles].text;
    } else if (const Cells commented = syntax_.split(comments_[first]);
               could_be_header(commented) && is_all_words(commented) &&
               commented.size() >= syntax_.width - (syntax_.separator == ' ' ? 0 : 1)) {
      header_ = comments_[first];
    }
    for (std::size_t index = 0; index < first; ++index) {
      const Cells cells = syntax_.split(sample_[index].text);
      const bool is_plain =
          index < titles ? 2 * numbers_in(cells) <= filled_width(cells) : numbers_in(cells) == 0;
      if (is_plain || is_numbering(cells)) continue;
      dataset_.notes.push_back(std::format("line {} is read as a {}, and not as data",
                                           sample_[index].number,
                                           index < titles ? "title" : "header"));
      break;
    }
  }

  void find_footer() {
    constexpr std::array<std::string_view, 6> summaries{"total", "totals",  "sum",
                                                        "mean",  "average", "grandtotal"};
    for (; last_lines_.back().number > first_line_ && last_lines_.size() > 1;
         last_lines_.pop_back()) {
      const Cells cells = syntax_.split(last_lines_.back().text);
      if (std::ranges::none_of(cells, is_word)) break;
      const bool is_summary =
          std::ranges::count(summaries, simplified_name(cells.front().text)) != 0;
      const bool starts_with_word = holds_numbers(0) && is_word(cells.front());
      if (!is_summary && !starts_with_word && numbers_in(cells) != 0 &&
          cells.size() == syntax_.width)
        break;
      end_line_ = last_lines_.back().number;
    }
    if (end_line_ != SIZE_MAX)
      dataset_.notes.push_back(
          std::format("the text from line {} on is read as a footer, and not as data", end_line_));
  }

  [[nodiscard]] std::vector<std::string> names_in(const Cells& cells) const {
    std::vector<std::string> names;
    if (cells.size() + 1 == syntax_.width && votes_.back() != 0) names.emplace_back();
    for (const Cell& cell : cells) names.emplace_back(cell.text);
    names.resize(syntax_.width);
    return names;
  }

  void choose_columns() {
    const std::vector<std::string> names = header_.empty() ? std::vector<std::string>(syntax_.width)
                                                           : names_in(syntax_.split(header_));
    // pandas and R number the rows in a first column that has no name.
    const bool has_row_labels =
        !header_.empty() && names.size() > 1 && (names[0].empty() || names[0] == "Unnamed: 0");
    if (has_row_labels && holds_numbers(0))
      dataset_.notes.emplace_back(
          "the first column has no name, so it is read as the rows' labels and left out");
    std::vector<std::string> left_out;
    for (std::size_t i = has_row_labels ? 1 : 0; i < syntax_.width; ++i) {
      if (holds_numbers(i)) {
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
    syntax_.split(line.text, cells);
    // Only a separator shows which cells are missing, and a last line with no end may be cut off.
    const bool may_be_short =
        syntax_.separator != ' ' && line.text.end() != std::string_view(text_).end();
    if (filled_width(cells) > syntax_.width ||
        (cells.size() <= chosen_.back() && !may_be_short && votes_[cells.size()] != 0)) {
      throw InputError(std::format("line {} has {} cells, but the other rows have {}", line.number,
                                   cells.size(), syntax_.width));
    }
    for (const std::size_t column : chosen_) {
      if (column < cells.size() && cells[column].kind == text) {
        throw InputError(std::format(
            "line {}, column {} holds '{:.40}', but the rest of that column holds numbers{}",
            line.number, column + 1, cells[column].text,
            syntax_.decimal_mark == ',' ? " with a decimal comma" : ""));
      }
      values.push_back(column < cells.size() ? cells[column].value : NAN);
    }
  }

  void parse_rows() {
    require_host_memory({blocks_.size() - 1, block_lines, chosen_.size()}, Scalar::f64);
    std::vector<std::vector<double>> values(blocks_.size());
    std::vector<std::string> errors(blocks_.size());
    in_parallel(blocks_.size(), [&](std::size_t block) {
      LineReader lines(blocks_[block]);
      Cells cells;
      std::optional<Line> line;
      try {
        for (std::size_t i = 0; i < block_lines && (line = lines.next()); ++i) {
          // Files that were joined repeat their header.
          if (line->number >= first_line_ && line->number < end_line_ && line->text != header_)
            parse_row(*line, cells, values[block]);
        }
      } catch (const InputError& error) {
        errors[block] = error.what();
      }
      file_.count_work(4 * file_.size() / blocks_.size());
    });
    std::size_t count = 0;
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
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
      for (std::size_t i = column; votes_[chosen_[column]] == 0 && i < values.size();
           i += chosen_.size()) {
        if (!std::isnan(values[i])) return false;
      }
      return votes_[chosen_[column]] == 0;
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
      if (!header_.empty() && is_empty(column)) continue;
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
  /// Each runs from its first line to the end of the text.
  std::vector<Line> blocks_;
  std::vector<Line> sample_;
  /// Holds the comment above each of the sample's lines, as far as those are consecutive.
  std::vector<std::string_view> comments_;
  std::deque<Line> last_lines_;
  table::Syntax syntax_;
  std::vector<int> votes_;
  std::string_view header_;
  std::size_t first_line_ = 0;
  std::size_t end_line_ = SIZE_MAX;
  std::vector<std::size_t> chosen_;
  Dataset dataset_{.form = Dataset::Form::table};
};

}  // namespace

Dataset read_table(const InputFile& file) { return TableReader(file).read(); }

}  // namespace app
