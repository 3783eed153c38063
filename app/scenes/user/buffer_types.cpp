#include "scenes/user/buffer_types.hpp"

#include <algorithm>
#include <regex>

#include "data/struct_type.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

constexpr std::size_t max_struct_bytes = 1024;

bool is_name(const std::string& text) {
  static const std::regex name("(?!gl_|GL_|tandem_|TANDEM_)[A-Za-z](_?[A-Za-z0-9])*_?");
  return text.size() <= 100 && std::regex_match(text, name);
}

}  // namespace

BufferTypes::BufferTypes() {
  using enum Scalar;
  for (const Scalar scalar : {f32, i32, u32, u8, f16, f64}) {
    for (unsigned channels = 1; channels <= 4; ++channels) add({scalar, channels});
  }
}

void BufferTypes::add(ElementFormat format) {
  formats_.push_back(format);
  names_.push_back(type_name(Kind::buffer, format));
}

void BufferTypes::read_struct(const Entry& entry) {
  const std::string& name = entry.key();
  if (!is_name(name) || name[0] > 'Z') {
    entry.refuse(std::format(
        "'{}' cannot name a struct: start with A to Z, then use letters, digits and single _",
        name));
  }
  std::vector<StructField> fields;
  for (const Entry& member : entry.members()) {
    if (!is_name(member.key())) {
      member.refuse(std::format(
          "'{}' cannot name a field: start with a letter, then use letters, digits and single _",
          member.key()));
    }
    static const std::regex form(R"((\w{1,20})(?:\[([1-9]\d{0,5})\])?)");
    const std::string text = member.text();
    std::smatch parts;
    const auto type = std::regex_match(text, parts, form) ? std::ranges::find(names_, parts.str(1))
                                                          : names_.end();
    const auto index = static_cast<std::size_t>(type - names_.begin());
    if (type == names_.end() || size_of(formats_[index].scalar) < 4 ||
        formats_[index].structure != nullptr) {
      member.refuse(std::format(
          "a field cannot be '{}'; it is a float, int, uint or double, a vector such as \"vec3\", "
          "or an array such as \"float[8]\"",
          text));
    }
    const ElementFormat format = formats_[index];
    const auto length = static_cast<unsigned>(parts[2].matched ? std::stoi(parts[2]) : 0);
    if (length != 0 && format.channels == 3) {
      member.refuse(std::format("GLSL pads each element of '{}' to four values; use \"{}[{}]\"",
                                text, names_[index + 1], length));
    }
    fields.push_back({member.key(), format.scalar, format.channels, length});
  }
  if (fields.empty()) entry.refuse(std::format("the struct '{}' needs at least one field", name));
  const StructType* const type = &lay_out_struct(name, std::move(fields));
  if (type->size > max_struct_bytes) {
    entry.refuse(std::format("the struct '{}' has {} bytes, but the limit is {}", name, type->size,
                             max_struct_bytes));
  }
  add({Scalar::u32, static_cast<unsigned>(type->size / 4), type});
}

ElementFormat BufferTypes::named(const Entry& entry) const {
  return formats_[entry.choice(names_, "buffer type")];
}

}  // namespace app::folder
