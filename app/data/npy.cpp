#include "data/npy.hpp"

#include <charconv>
#include <cstdint>
#include <cstring>

#include "support/text.hpp"

namespace app {
namespace {

constexpr std::size_t longest_header = std::size_t{1} << 20;
constexpr std::size_t most_columns = std::size_t{1} << 16;
constexpr std::size_t most_axes = 64;  // NumPy's own limit

[[noreturn]] void refuse_header() { throw InputError("its header is damaged"); }

/// A Python literal. A dictionary's items are its keys and values in turn.
struct Literal {
  std::string text;
  std::vector<Literal> items;
  bool has_items = false;

  [[nodiscard]] const Literal& operator[](std::string_view key) const {
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      if (items[i].text == key) return items[i + 1];
    }
    throw InputError(std::format("its header has no '{}'", key));
  }
};

/// Takes one literal from the front of `text`.
Literal take_literal(std::string_view& text, int depth = 0) {
  const auto next = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,:"), text.size()));
    if (text.empty() || depth > 32) refuse_header();
    return text.front();
  };
  Literal literal;
  const char first = next();
  if (const std::size_t bracket = std::string_view("([{").find(first);
      bracket != std::string::npos) {
    literal.has_items = true;
    text.remove_prefix(1);
    while (next() != ")]}"[bracket]) literal.items.push_back(take_literal(text, depth + 1));
    text.remove_prefix(1);
    return literal;
  }
  const bool quoted = first == '\'' || first == '"';
  std::size_t end = quoted ? 1 : text.find_first_of(" \t\r\n,:)]}");
  while (quoted && end < text.size() && text[end] != first) end += text[end] == '\\' ? 2 : 1;
  if (end == 0 || end >= text.size()) refuse_header();
  literal.text = quoted ? text.substr(1, end - 1) : text.substr(0, end);
  text.remove_prefix(quoted ? end + 1 : end);
  return literal;
}

/// Python 2 wrote an L after the digits.
std::size_t to_count(std::string_view digits) {
  if (digits.ends_with('L')) digits.remove_suffix(1);
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
  if (error != std::errc{} || end != digits.end()) refuse_header();
  return count;
}

ArrayShape to_shape(const Literal& literal) {
  if (!literal.has_items || literal.items.size() > most_axes) refuse_header();
  ArrayShape shape;
  for (const Literal& extent : literal.items) shape.push_back(to_count(extent.text));
  return shape;
}

/// The product is a double, so that a huge claim cannot wrap around.
double product(const ArrayShape& shape) {
  double count = 1;
  for (const std::size_t extent : shape) count *= static_cast<double>(extent);
  return count;
}

/// The numbers in one element of an array.
struct ElementLayout {
  std::vector<Column> columns;
  std::vector<std::string> names;
  /// The fields that hold no numbers.
  std::vector<std::string> left_out;
  std::size_t size = 0;
  std::size_t fields = 0;

  void add(const Literal& descriptor, const std::string& name) {
    if (++fields > most_columns || name.size() > 1000)
      throw InputError("its elements have too many fields, or fields with very long names");
    if (!descriptor.has_items) return add_plain(descriptor.text, name);
    for (const Literal& field : descriptor.items) {
      if (field.items.size() < 2) refuse_header();
      // A field with a title has a pair in place of its name.
      const Literal& label =
          field.items[0].items.empty() ? field.items[0] : field.items[0].items.back();
      const std::string path =
          name.empty() || label.text.empty() ? label.text : name + '.' + label.text;
      if (field.items.size() == 2) add(field.items[1], path);
      const double length = field.items.size() == 2 ? 0 : product(to_shape(field.items[2]));
      for (std::size_t i = 0; static_cast<double>(i) < length; ++i)
        add(field.items[1], std::format("{}[{}]", path, i));
    }
  }

 private:
  void add_plain(std::string_view descriptor, const std::string& name) {
    const bool big_endian = descriptor.starts_with('>');
    if (descriptor.find_first_of("<>|=") == 0) descriptor.remove_prefix(1);
    if (descriptor.starts_with('O')) throw NotNumbers("it holds Python objects; expected numbers");
    if (descriptor.empty()) refuse_header();
    const char kind = descriptor.front();
    // Dates and durations are integers, whose unit follows in brackets.
    const std::size_t bytes = to_count(descriptor.substr(1, descriptor.find('[') - 1));
    if (bytes > std::size_t{1} << 30) refuse_header();
    if (kind == 'S' || kind == 'U' || kind == 'V') {
      size += kind == 'U' ? 4 * bytes : bytes;
      if (!name.empty()) left_out.push_back(name);
      return;
    }
    const char stored = kind == 'c' ? 'f' : kind == 'M' || kind == 'm' ? 'i' : kind;
    const NumberType* type =
        find_number_type(std::format("{}{}", stored, kind == 'c' ? bytes / 2 : bytes));
    if (type == nullptr) throw InputError(std::format("it has the unknown type '{}'", descriptor));
    for (int part = 0; part < (kind == 'c' ? 2 : 1); ++part) {
      columns.push_back({type, size, big_endian});
      names.push_back(kind != 'c' ? name : name + (part == 0 ? ".real" : ".imag"));
      size += type->size;
    }
  }
};

/// Returns the header's text, and sets `end` to where it ends.
std::string read_header(const ByteSource& source, std::size_t& end) {
  const auto take = [&](std::size_t count) {
    if (count > source.size - end) throw InputError("it is truncated inside its header");
    std::string bytes(count, '\0');
    source.read(end, std::as_writable_bytes(std::span(bytes)));
    end += count;
    return bytes;
  };
  if (source.size < npy_magic.size() || take(npy_magic.size()) != npy_magic)
    throw NotNumbers("it is not a .npy file");
  const int version = static_cast<unsigned char>(take(2).front());
  if (version < 1 || version > 3)
    throw InputError(std::format("it has format version {}; expected 1 to 3", version));
  std::uint32_t length = 0;
  const std::string length_bytes = take(version == 1 ? 2 : 4);
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  if (length > longest_header) throw InputError(std::format("its header claims {} bytes", length));
  return take(length);
}

ColumnGroup group_of(const ElementLayout& layout, bool structured, const ReadOptions& options) {
  ColumnGroup group{layout.columns, common_holder(layout.columns)};
  if (structured) return group;
  const NumberType& type = *layout.columns.front().type;
  if (!type.is_native() || type.holder == Scalar::f64)
    group.scalar = options.otherwise.value_or(type.holder);
  if (options.uint16 == Uint16::colors && type.code == "u2") group.divisor = 65535;
  return group;
}

}  // namespace

Dataset read_npy_dataset(const InputFile& file, const ByteSource& source,
                         const ReadOptions& options) {
  std::size_t start = 0;
  const std::string text = read_header(source, start);
  std::string_view rest = text;
  const Literal header = take_literal(rest);
  const bool structured = header["descr"].has_items;
  ElementLayout layout;
  layout.add(header["descr"], "");
  if (layout.columns.empty())
    throw NotNumbers(std::format("it holds text or raw bytes{}; expected numbers",
                                 structured ? "" : ", '" + header["descr"].text + "'"));
  const std::string& order = header["fortran_order"].text;
  if (order != "True" && order != "False") refuse_header();

  const ArrayShape elements = to_shape(header["shape"]);
  const double claimed = product(elements) * static_cast<double>(layout.size);
  if (!(claimed <= static_cast<double>(source.size - start))) {
    throw InputError(
        std::format("it is truncated: shape {} needs {:.0f} bytes, but {} follow the header",
                    to_string(elements), claimed, source.size - start));
  }
  Dataset dataset{.type = std::string(layout.columns.front().type->name)};
  ArrayShape shape = elements;
  if (structured || layout.columns.size() > 1) shape.push_back(layout.columns.size());
  if (structured) {
    dataset = {.form = Dataset::Form::table, .type = "structured", .columns = layout.names};
    if (!layout.left_out.empty())
      dataset.notes.push_back("these fields hold no numbers, and are left out: " +
                              join(layout.left_out, ", "));
  } else {
    dataset.is_complex = layout.columns.size() > 1;
    if (dataset.is_complex) dataset.type = std::format("complex{}", 8 * layout.size);
    if (options.check_shape) options.check_shape(shape);
  }
  const ColumnGroup group = group_of(layout, structured, options);
  require_host_memory(shape, group.scalar);
  file.expect_array(elements, group.scalar);
  const Records records{start, element_count(elements), layout.size};
  dataset.values = std::move(read_columns(source, records, {&group, 1}).front());
  if (order == "True" && elements.size() > 1)
    dataset.values = reverse_axes(dataset.values, elements);
  dataset.values.shape = shape;
  return dataset;
}

Array read_npy(const InputFile& file, Scalar otherwise) {
  if (file.size() != 0 && file.format() != InputFormat::npy)
    throw InputError(std::format("cannot load '{}': it is not a .npy file", file.path().string()));
  return std::move(read_datasets(file, {.otherwise = otherwise}).front().values);
}

}  // namespace app
