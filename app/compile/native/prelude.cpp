#include "compile/native/prelude.hpp"

#include <algorithm>
#include <format>

#include "compile/element_types.hpp"
#include "compile/native/source_text.hpp"
#include "data/struct_type.hpp"

namespace app::native {
namespace {

std::string needed_structs(const Plan& plan, const SourceText& source, Spelling spelling) {
  std::string text;
  for (const StructType* type : structs_of(plan)) {
    if (source.needs(type->name)) text += struct_definition(*type, spelling) + '\n';
  }
  return text;
}

/// Returns the type that GLSL and its extensions have for an element.
std::string glsl_type(ElementFormat format) {
  const bool byte = format.scalar == Scalar::u8;
  if (size_of(format.scalar) >= 4) return type_name(Kind::buffer, format);
  if (format.channels == 1) return byte ? "uint8_t" : "float16_t";
  return std::format("{}vec{}", byte ? "u8" : "f16", format.channels);
}

/// Tells whether the token is the type in `TYPE name[]`.
bool declares_buffer(const Tokens& code, std::size_t i) {
  return i + 3 < code.size() && code[i + 2] == "[" && code[i + 3] == "]";
}

}  // namespace

std::string cuda_prelude(const Plan& plan, const Kernel& kernel, std::string_view source) {
  const SourceText text(source);
  std::string prelude = "namespace std {}\n";
  const Size3 block = kernel.block;
  for (const auto& [name, value] : {std::pair<const char*, std::size_t>{"BLOCK_X", block.x},
                                    {"BLOCK_Y", block.y},
                                    {"BLOCK_Z", block.z},
                                    {"BLOCK_THREADS", block.volume()},
                                    {"WARP_SIZE", 32},
                                    {"TANDEM_CHECKED", 0}}) {
    if (text.needs(name)) prelude += std::format("#define {} {}u\n", name, value);
  }
  const auto include_for = [&](std::string_view header, std::initializer_list<const char*> names) {
    if (std::ranges::any_of(names, [&](const char* name) { return text.needs(name); }))
      prelude += std::format("#include <{}>\n", header);
  };
  include_for("math.h", {"M_PI", "M_PI_2", "M_E", "M_SQRT2", "INFINITY", "NAN", "HUGE_VALF"});
  include_for("float.h", {"FLT_MAX", "FLT_MIN", "FLT_EPSILON", "DBL_MAX", "DBL_EPSILON"});
  include_for("limits.h", {"INT_MAX", "INT_MIN", "UINT_MAX"});
  include_for("stdint.h", {"int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t",
                           "uint32_t", "uint64_t"});
  include_for("stddef.h", {"NULL"});
  // Programs get these through <iostream> and other headers that are left out.
  if (!std::ranges::search(text.code, std::array<std::string_view, 2>{"std", ":"}, {}, &Token::text)
           .empty())
    prelude += "#include <algorithm>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n";
  if (text.needs("uint")) prelude += "using uint = unsigned;\n";
  if (text.needs("ushort")) prelude += "using ushort = unsigned short;\n";
  return prelude + needed_structs(plan, text, Spelling::plain_cuda);
}

std::string glsl_prelude(const Plan& plan, const Kernel& kernel, std::string_view source) {
  const SourceText text(source);
  std::string prelude = needed_structs(plan, text, Spelling::glsl);
  if (text.needs("SHARED_BYTES"))
    prelude += std::format("#define SHARED_BYTES {}u\n", kernel.shared_bytes);
  // A narrow type is widened only where that changes nothing: in buffers and in conversions.
  for (const Scalar scalar : {Scalar::u8, Scalar::f16}) {
    for (unsigned channels = 1; channels <= 4; ++channels) {
      const std::string narrow = glsl_type({scalar, channels});
      bool declares = false;
      bool computes = false;
      for (std::size_t i = 0; i + 1 < text.code.size(); ++i) {
        if (text.code[i] != narrow || text.code[i + 1] == "(") continue;
        (declares_buffer(text.code, i) ? declares : computes) = true;
      }
      if (!declares || computes) continue;
      prelude +=
          std::format("#define {} {}\n", narrow, dialect_type({scalar, channels}, Language::gl));
    }
  }
  return prelude;
}

bool declares_elements(std::string_view source, const std::string& name, ElementFormat format) {
  const Tokens code = SourceText(source).code;
  const std::string type = glsl_type(format);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i] != type || !declares_buffer(code, i)) continue;
    // A block that has an instance name goes by that.
    if (code[i + 1] == name || (i + 6 < code.size() && code[i + 6] == name)) return true;
  }
  return false;
}

}  // namespace app::native
