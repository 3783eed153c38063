#include "compile/native/debug_info.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <stdexcept>

#include "compile/native/ptx.hpp"

namespace app::native {
namespace {

// These are DWARF 2's DW_TAG_, DW_AT_, DW_FORM_ and DW_ATE_ constants.
namespace tag {
constexpr std::uint64_t array = 0x01, class_type = 0x02, enumeration = 0x04, parameter = 0x05,
                        member = 0x0d, pointer = 0x0f, reference = 0x10, structure = 0x13,
                        type_name = 0x16, inheritance = 0x1c, base = 0x24, constant = 0x26,
                        function = 0x2e, variable = 0x34, volatile_type = 0x35, restricted = 0x37;
}
namespace at {
constexpr std::uint64_t name = 0x03, byte_size = 0x0b, bit_size = 0x0d, origin = 0x31, count = 0x37,
                        member_location = 0x38, declaration = 0x3c, encoding = 0x3e, type = 0x49,
                        linkage_name = 0x2007;
}
namespace form {
constexpr std::uint64_t address = 0x01, block2 = 0x03, block4 = 0x04, data2 = 0x05, data4 = 0x06,
                        data8 = 0x07, string = 0x08, block1 = 0x0a, data1 = 0x0b, flag = 0x0c,
                        signed_data = 0x0d, unsigned_data = 0x0f, global_reference = 0x10,
                        reference4 = 0x13;
}
namespace encoding {
constexpr std::uint64_t boolean = 2, real = 4, unsigned_integer = 7, unsigned_character = 8;
}

/// Assembles a section from its .b8 to .b64 directives. Addresses become zeros.
std::string section(std::string_view ptx, std::string_view name) {
  const std::size_t start = ptx.rfind(std::format(".section\t{}", name));
  if (start == std::string_view::npos) return {};
  std::string bytes;
  for (const auto line : std::views::split(ptx.substr(start, ptx.find('}', start) - start), '\n')) {
    const auto words = words_of({line.begin(), line.end()});
    if (words.empty() || !words[0].starts_with(".b")) continue;
    const std::size_t size = number_in(words[0].substr(2)) / 8;
    // Only bytes come in lists. Further words are those of a sum such as .debug_info+12.
    for (const std::string_view word : words | std::views::drop(size == 1 ? 1 : words.size() - 1)) {
      for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(number_in(word) >> (8 * i));
    }
  }
  return bytes;
}

struct Reader {
  std::uint64_t fixed(std::size_t size) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i)
      value |= std::uint64_t{static_cast<unsigned char>(bytes.at(next++))} << (8 * i);
    return value;
  }
  /// Reads a number in LEB128.
  std::uint64_t variable() {
    std::uint64_t value = 0;
    for (std::uint64_t byte = 0x80, shift = 0; byte >= 0x80; shift += 7) {
      byte = fixed(1);
      value |= (byte & 0x7f) << std::min<std::uint64_t>(shift, 63);
    }
    return value;
  }
  std::string take(std::size_t size) {
    next += size;
    return bytes.substr(next - size, size);
  }
  std::string text() {
    std::string found = take(bytes.find('\0', next) - next);
    ++next;
    return found;
  }
  std::uint64_t number(std::uint64_t kind) {
    switch (kind) {
      case form::data1:
      case form::flag: return fixed(1);
      case form::data2: return fixed(2);
      case form::data4:
      case form::reference4: return fixed(4);
      case form::address:
      case form::global_reference:
      case form::data8: return fixed(8);
      case form::signed_data:
      case form::unsigned_data: return variable();
      default: throw std::runtime_error(std::format("NVRTC wrote the unknown DWARF form {}", kind));
    }
  }

  std::string bytes;
  std::size_t next = 0;
};

struct Abbreviation {
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> forms;
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(Reader reader) {
  std::map<std::uint64_t, Abbreviation> all;
  while (const std::uint64_t code = reader.bytes.empty() ? 0 : reader.variable()) {
    Abbreviation& each = all[code] = {reader.variable(), reader.fixed(1) != 0};
    while (const std::uint64_t attribute = reader.variable())
      each.forms.emplace_back(attribute, reader.variable());
    reader.variable();
  }
  return all;
}

Type::Kind kind_of_number(std::uint64_t code) {
  using enum Type::Kind;
  if (code == encoding::boolean) return boolean;
  if (code == encoding::real) return real;
  return code == encoding::unsigned_integer || code == encoding::unsigned_character
             ? unsigned_integer
             : integer;
}

}  // namespace

DebugInfo::DebugInfo(std::string_view ptx) {
  const auto abbreviations = read_abbreviations({section(ptx, ".debug_abbrev")});
  constexpr std::size_t header_size = 11;
  Reader reader{section(ptx, ".debug_info"), header_size};
  std::vector<Entry*> parents;
  while (reader.next < reader.bytes.size()) {
    const std::size_t offset = reader.next;
    const std::uint64_t code = reader.variable();
    if (code == 0) {
      if (!parents.empty()) parents.pop_back();
      continue;
    }
    const Abbreviation& abbreviation = abbreviations.at(code);
    Entry& entry = entries_[offset] = {abbreviation.tag};
    for (const auto& [attribute, kind] : abbreviation.forms) {
      if (kind == form::string) {
        entry.texts[attribute] = reader.text();
      } else if (kind == form::block1 || kind == form::block2 || kind == form::block4) {
        entry.texts[attribute] = reader.take(reader.fixed(kind == form::block1   ? 1
                                                          : kind == form::block2 ? 2
                                                                                 : 4));
      } else {
        entry.numbers[attribute] = reader.number(kind);
      }
    }
    if (!parents.empty()) parents.back()->children.push_back(offset);
    if (abbreviation.has_children) parents.push_back(&entry);
  }
}

std::uint64_t DebugInfo::Entry::number(std::uint64_t attribute) const {
  return numbers.contains(attribute) ? numbers.at(attribute) : 0;
}

std::string DebugInfo::Entry::text(std::uint64_t attribute) const {
  return texts.contains(attribute) ? texts.at(attribute) : "";
}

const DebugInfo::Entry* DebugInfo::find(std::uint64_t tag, const std::string& symbol) const {
  for (const auto& [offset, entry] : entries_) {
    if (entry.tag == tag && entry.text(at::linkage_name) == symbol) return &entry;
  }
  return nullptr;
}

std::vector<Variable> DebugInfo::parameters(const std::string& kernel_symbol) const {
  std::vector<Variable> found;
  if (const Entry* kernel = find(tag::function, kernel_symbol)) {
    for (const std::size_t child : kernel->children) {
      const Entry& entry = entries_.at(child);
      if (entry.tag == tag::parameter) found.push_back(variable_of(entry, 1));
    }
  }
  return found;
}

Variable DebugInfo::variable(const std::string& symbol) const {
  const Entry* entry = find(tag::variable, symbol);
  return entry != nullptr ? variable_of(*entry, 1) : Variable{};
}

Variable DebugInfo::variable_of(const Entry& entry, int pointers) const {
  if (const std::size_t origin = entry.number(at::origin); origin != 0)
    return variable_of(entries_.at(origin), pointers);
  // A member's location is the operation "add", then its offset.
  Reader location{entry.text(at::member_location), 1};
  Variable found{entry.text(at::name), type_of(entry, pointers),
                 location.bytes.empty() ? 0 : location.variable()};
  if (entry.number(at::bit_size) != 0) found.type = {Type::Kind::other, "bit field"};
  return found;
}

Type DebugInfo::type_of(const Entry& user, int pointers) const {
  using enum Type::Kind;
  if (user.number(at::type) == 0) return {};
  const Entry& entry = entries_.at(user.number(at::type));
  Type type{other, entry.text(at::name), entry.number(at::byte_size)};
  switch (entry.tag) {
    case tag::constant:
      type = type_of(entry, pointers);
      type.is_const = true;
      return type;
    case tag::volatile_type:
    case tag::restricted: return type_of(entry, pointers);
    case tag::type_name:
      type = type_of(entry, pointers);
      type.name = entry.text(at::name);
      if (type.name == "cudaSurfaceObject_t") type.kind = surface;
      if (type.name == "cudaTextureObject_t") type.kind = texture;
      return type;
    case tag::base: type.kind = kind_of_number(entry.number(at::encoding)); return type;
    case tag::enumeration: type.kind = integer; return type;
    case tag::pointer:
    case tag::reference: {
      const Type target = pointers > 0 ? type_of(entry, pointers - 1) : Type{};
      return {pointer, target.name + '*', sizeof(std::uint64_t), {{"", target}}};
    }
    case tag::array: {
      const Type element = type_of(entry, pointers);
      std::size_t count = 1;
      for (const std::size_t axis : entry.children) count *= entries_.at(axis).number(at::count);
      return {array,
              std::format("{}[{}]", element.name, count),
              count * element.size,
              {{"", element}},
              element.is_const};
    }
    case tag::class_type:
    case tag::structure: return record_of(entry, pointers);
    default: return type;
  }
}

Type DebugInfo::record_of(const Entry& entry, int pointers) const {
  Type type{Type::Kind::record, entry.text(at::name), entry.number(at::byte_size)};
  if (type.name == "__half") return {Type::Kind::real, "half", type.size};
  for (const std::size_t child : entry.children) {
    const Entry& part = entries_.at(child);
    if ((part.tag == tag::member && part.number(at::declaration) == 0) ||
        part.tag == tag::inheritance)
      type.members.push_back(variable_of(part, pointers));
  }
  return type;
}

}  // namespace app::native
