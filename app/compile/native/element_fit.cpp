#include "compile/native/element_fit.hpp"

#include <algorithm>
#include <format>

#include "compile/element_types.hpp"
#include "data/struct_type.hpp"

namespace app::native {
namespace {

using Scalars = std::map<std::size_t, Scalar>;

/// Returns nothing for a type that no buffer holds, such as short.
std::optional<Scalar> scalar_of(const Type& type) {
  using enum Type::Kind;
  if (type.kind == real)
    return type.size == 2 ? Scalar::f16 : type.size == 4 ? Scalar::f32 : Scalar::f64;
  if (type.kind != integer && type.kind != unsigned_integer && type.kind != boolean) return {};
  if (type.size == 1) return Scalar::u8;
  if (type.size == 4) return type.kind == integer ? Scalar::i32 : Scalar::u32;
  return std::nullopt;
}

/// What a type holds, however its structs and arrays are nested.
struct Contents {
  void add(const Type& type, std::size_t offset) {
    pointers |= type.kind == Type::Kind::pointer;
    if (type.kind == Type::Kind::record) {
      for (const Variable& member : type.members) add(member.type, offset + member.offset);
    } else if (type.kind == Type::Kind::array) {
      const Type& element = type.members[0].type;
      for (std::size_t at = 0; at < std::min(type.size, largest); at += element.size)
        add(element, offset + at);
    } else if (const auto scalar = scalar_of(type)) {
      scalars[offset] = *scalar;
    }
  }

  /// No buffer's element is larger.
  static constexpr std::size_t largest = 4096;
  Scalars scalars;
  bool pointers = false;
};

Scalars scalars_of(ElementFormat format) {
  Scalars scalars;
  const std::vector<StructField> whole{{"", format.scalar, format.channels}};
  for (const StructField& field : format.structure != nullptr ? format.structure->fields : whole) {
    for (std::size_t i = 0; i < field.values(); ++i)
      scalars[field.offset + i * size_of(field.scalar)] = field.scalar;
  }
  return scalars;
}

bool is_real(Scalar scalar) {
  return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64;
}

/// Returns the type of buffer that suits a number or a vector.
std::optional<ElementFormat> suitable_format(const Type& type, const Scalars& scalars) {
  if (scalars.empty()) {
    if (type.size == 2) return ElementFormat{Scalar::u8, 2};
    if (type.size == 4 || type.size == 8 || type.size == 16)
      return ElementFormat{Scalar::u32, static_cast<unsigned>(type.size / 4)};
    return std::nullopt;
  }
  const ElementFormat format{scalars.begin()->second, static_cast<unsigned>(scalars.size())};
  const bool fits = format.channels <= 4 && format.bytes() == type.size;
  return fits && scalars_of(format) == scalars ? std::optional(format) : std::nullopt;
}

std::optional<std::string> struct_mismatch(const Type& type, const Scalars& scalars,
                                           ElementFormat format) {
  const StructType& declared = *format.structure;
  const auto refuse = [&](const std::string& difference) {
    return std::format(
        "holds {}, {}. In CUDA that is: {} A float3 without padding is \"float[3]\" in scene.toml",
        declared.name, difference, struct_definition(declared, Spelling::plain_cuda));
  };
  if (type.size != declared.size)
    return refuse(std::format("which has {} bytes, not {}", declared.size, type.size));
  for (const StructField& field : declared.fields) {
    const auto member = std::ranges::find(type.members, field.name, &Variable::name);
    if (member != type.members.end() && member->offset != field.offset) {
      return refuse(std::format("whose field '{}' is at byte {}, not {}", field.name, field.offset,
                                member->offset));
    }
    for (std::size_t i = 0; i < field.values(); ++i) {
      const auto found = scalars.find(field.offset + i * size_of(field.scalar));
      // Bytes have no type of field, so they share an integer.
      if (found == scalars.end() || found->second == field.scalar ||
          (size_of(found->second) < 4 && !is_real(field.scalar)))
        continue;
      return refuse(std::format("whose field '{}' is {}, not {}", field.name,
                                type_name(Kind::buffer, {field.scalar, 1}),
                                type_name(Kind::buffer, {found->second, 1})));
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> element_mismatch(const Type& type, ElementFormat format) {
  // This is void, or a struct that the kernel never looks into.
  if (type.size == 0) return std::nullopt;
  Contents contents;
  contents.add(type, 0);
  if (contents.pointers) return "cannot hold pointers; store indices instead";
  const Scalars& scalars = contents.scalars;
  if (format.structure != nullptr) return struct_mismatch(type, scalars, format);

  // A kernel may take vectors one number at a time, and integers of other widths by their size.
  if (scalar_of(type) == format.scalar) return std::nullopt;
  if (scalars.empty() && type.size == format.bytes() && !is_real(format.scalar)) return {};
  const auto suitable = suitable_format(type, scalars);
  if (suitable == format) return std::nullopt;
  return std::format("holds {}; {}, or declare it as {}*", type_name(Kind::buffer, format),
                     suitable
                         ? std::format("give it type = \"{}\"", type_name(Kind::buffer, *suitable))
                         : "describe its elements under [structs]",
                     cuda_type(format));
}

}  // namespace app::native
