#include "compile/element_types.hpp"

#include <algorithm>
#include <format>
#include <regex>

#include "data/struct_type.hpp"

namespace app {

ElementFormat bound_format(const Plan& plan, const Binding& binding) {
  return binding.as_words ? ElementFormat{Scalar::u32, 1}
                          : plan.resources.at(binding.resource).format;
}

std::string dialect_type(ElementFormat format, Language language) {
  const std::string name = type_name(Kind::buffer, format);
  const bool narrow = size_of(format.scalar) < 4;
  if (language == Language::cuda)
    return (format.structure != nullptr ? "::tandem_structs::" : narrow ? "::tandem::" : "") + name;
  if (narrow) format.scalar = format.scalar == Scalar::u8 ? Scalar::u32 : Scalar::f32;
  return type_name(Kind::buffer, format);
}

std::string cuda_type(ElementFormat format) {
  if (format.structure != nullptr) return format.structure->name;
  std::string name = type_name(Kind::buffer, {format.scalar, 1});
  if (format.scalar == Scalar::u8) name = format.channels == 1 ? "unsigned char" : "uchar";
  if (format.scalar == Scalar::u32 && format.channels == 1) name = "unsigned";
  return format.channels == 1 ? name : name + std::to_string(format.channels);
}

std::vector<const StructType*> structs_of(const Plan& plan) {
  std::vector<const StructType*> structs;
  for (const Resource& resource : plan.resources) {
    const StructType* type = resource.format.structure;
    if (type != nullptr && std::ranges::count(structs, type) == 0) structs.push_back(type);
  }
  return structs;
}

std::string struct_definition(const StructType& type, Spelling spelling) {
  std::string text = std::format("struct {} {{", type.name);
  for (const StructField& field : type.fields) {
    const ElementFormat format{field.scalar, field.channels};
    std::string element =
        spelling == Spelling::plain_cuda ? cuda_type(format) : type_name(Kind::buffer, format);
    std::string name = field.name;
    if (field.length != 0 && spelling == Spelling::dialect_cuda) {
      element = std::format("::tandem::Array<{}, {}>", element, field.length);
    } else if (field.length != 0) {
      name += std::format("[{}]", field.length);
    }
    if (spelling != Spelling::glsl) text += std::format(" alignas({})", field.alignment());
    text += std::format(" {} {};", element, name);
  }
  return text + " };";
}

void refuse_narrow_atomics(const Plan& plan, const Pass& pass, std::string_view code) {
  for (const Binding& binding : pass.bindings) {
    const ElementFormat format = bound_format(plan, binding);
    if (plan.resources[binding.resource].kind != Kind::buffer || size_of(format.scalar) >= 4)
      continue;
    const std::regex atomic(R"(\batomic\w{1,30}\s{0,99}\([\s(]{0,99})" + binding.name +
                            R"(\s{0,99}\[)");
    if (!std::regex_search(code.begin(), code.end(), atomic)) continue;
    throw CompileError(pass.label,
                       std::format("atomic operations do not work on '{}', a buffer of {}; give it "
                                   "the type uint, int or float",
                                   binding.name, type_name(Kind::buffer, format)));
  }
}

}  // namespace app
