#include "data/ply_header.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <iterator>
#include <sstream>

#include "support/text.hpp"

namespace app::ply {
namespace {

constexpr std::size_t longest_header = std::size_t{1} << 20;

using Words = std::vector<std::string>;

const NumberType* type_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> old_names{
      {{"char", "int8"},
       {"uchar", "uint8"},
       {"short", "int16"},
       {"ushort", "uint16"},
       {"int", "int32"},
       {"uint", "uint32"},
       {"half", "float16"},
       {"float", "float32"},
       {"double", "float64"}}};
  const auto* old =
      std::ranges::find_if(old_names, [&](const auto& each) { return each.first == name; });
  const NumberType* type = find_number_type(old == old_names.end() ? name : old->second);
  if (type == nullptr) throw InputError(std::format("'{:.40}' is not a type", name));
  return type;
}

Encoding encoding_named(std::string_view name) {
  if (name == "ascii") return Encoding::text;
  if (name == "binary_little_endian") return Encoding::little_endian;
  if (name == "binary_big_endian") return Encoding::big_endian;
  throw InputError("expected ascii, binary_little_endian or binary_big_endian");
}

void add_element(const Words& words, Header& header) {
  Element& element = header.elements.emplace_back(words[1]);
  const std::string_view count = words[2];
  const auto [end, error] = std::from_chars(count.begin(), count.end(), element.count);
  if (error != std::errc{} || end != count.end())
    throw InputError(std::format("'{:.40}' is not a count", count));
}

void add_property(const Words& words, Header& header) {
  const bool is_list = words[1] == "list";
  if (header.elements.empty() || (is_list && words.size() < 5))
    throw InputError("expected a type and a name, after an element");
  header.elements.back().properties.push_back(
      is_list ? Property{words[4], type_named(words[3]), type_named(words[2])}
              : Property{words[2], type_named(words[1])});
}

void require_room(const Header& header, std::size_t file_size) {
  double least = 0;
  for (const Element& element : header.elements) {
    for (const Property& property : element.properties) {
      const NumberType& first =
          *(property.length_type != nullptr ? property.length_type : property.type);
      // In text, a number takes at least a digit and a space.
      least += static_cast<double>(element.count) *
               static_cast<double>(header.encoding == Encoding::text ? 2 : first.size);
    }
    const std::size_t present = file_size - header.size;
    if (least <= static_cast<double>(present + (header.encoding == Encoding::text ? 1 : 0)))
      continue;
    throw InputError(
        std::format("it is truncated: with its {} '{}' elements it needs at least {:.0f} bytes, "
                    "but {} follow the header",
                    element.count, element.name, least, present));
  }
}

}  // namespace

Header read_header(const InputFile& file) {
  const std::string text = file.contents(longest_header);
  // Binary data may begin with a line feed, so the first line decides how lines end.
  const std::size_t first_end = text.find_first_of("\r\n");
  const char line_end = first_end != std::string::npos && text[first_end] == '\r' &&
                                text.find_first_not_of('\r', first_end) != text.find('\n')
                            ? '\r'
                            : '\n';
  Header header;
  bool has_format = false;
  for (std::size_t line = 1;; ++line) {
    const std::size_t end = text.find(line_end, header.size);
    if (end == std::string::npos)
      throw InputError("it is truncated or damaged: its header has no 'end_header'");
    std::string lower = text.substr(header.size, end - header.size);
    std::ranges::transform(lower, lower.begin(),
                           [](unsigned char each) { return std::tolower(each); });
    std::istringstream stream(lower);
    const Words words(std::istream_iterator<std::string>(stream), {});
    header.size = end + 1;
    if (words.empty()) continue;
    if (words[0] == "end_header") break;
    // Any other line is a comment.
    if (words[0] != "format" && words[0] != "element" && words[0] != "property") continue;
    try {
      if (words.size() < (words[0] == "format" ? 2 : 3)) throw InputError("it ends too early");
      if (words[0] == "format") header.encoding = encoding_named(words[1]);
      if (words[0] == "element") add_element(words, header);
      if (words[0] == "property") add_property(words, header);
    } catch (const InputError& error) {
      throw InputError(std::format("line {} of its header is wrong: {}", line, error.what()));
    }
    has_format |= words[0] == "format";
  }
  if (!has_format) throw InputError("its header has no 'format' line");
  require_room(header, file.size());
  return header;
}

}  // namespace app::ply
