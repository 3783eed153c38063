#include "compile/source.hpp"

#include "compile/element_types.hpp"
#include "compile/includes.hpp"
#include "compile/native/prelude.hpp"
#include "compile/translate/translate.hpp"
#include "data/struct_type.hpp"
#include "plan/frame.hpp"
#include "support/text.hpp"

namespace app {
namespace {

std::string describe(const Plan& plan, const Pass& pass, Language language) {
  std::string text;
  if (language != Language::cuda)
    text += "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\n";
  for (const Constant& constant : pass.constants)
    text += std::format("#define {} {}\n", constant.name, constant.value);

  const auto type_of = [&](const Binding& binding) {
    const ElementFormat format = bound_format(plan, binding);
    return plan.resources.at(binding.resource).kind == Kind::image ? type_name(Kind::image, format)
                                                                   : dialect_type(format, language);
  };
  if (!pass.bindings.empty())
    text += std::format("#define TANDEM_FIRST_TYPE {}\n", type_of(pass.bindings.front()));
  text +=
      std::format("#define TANDEM_BINDING_COUNT {}\n#define TANDEM_BINDINGS", pass.bindings.size());
  for (std::size_t slot = 0; slot < pass.bindings.size(); ++slot) {
    constexpr std::array uses{"read", "write", "read_write"};
    const Binding& binding = pass.bindings[slot];
    const Resource& resource = plan.resources.at(binding.resource);
    const bool buffer = resource.kind == Kind::buffer;
    text += std::format(" {}({}, {}, {}, {})",
                        buffer                 ? "BUFFER"
                        : resource.is_volume() ? "VOLUME"
                                               : "IMAGE",
                        slot, type_of(binding), binding.name,
                        uses.at(static_cast<std::size_t>(binding.use)));
  }
  text += "\n#define TANDEM_ARGUMENTS";
  for (std::size_t index = 0, word = 0; const Argument& argument : pass.arguments) {
    for (; word < pass.argument_word(index); ++word)
      text += std::format(" ARGUMENT(uint, tandem_padding_{})", word);
    text += std::format(" ARGUMENT({}, {})", argument.type_name(), argument.name);
    word += argument.words();
    ++index;
  }
  return text + (pass.arguments.empty() ? "\n" : "\n#define TANDEM_ARGUMENTS_GIVEN\n");
}

/// A user's kernel sees all of the scene's structs, so that files which it includes can name them.
std::string describe_structs(const Plan& plan, const Kernel& kernel, Language language) {
  std::string definitions;
  std::string names;
  for (const StructType* type : structs_of(plan)) {
    const auto holds = [&](const Binding& binding) {
      return bound_format(plan, binding).structure == type;
    };
    if (!kernel.checked && std::ranges::none_of(kernel.pass.bindings, holds)) continue;
    definitions += struct_definition(
        *type, language == Language::cuda ? Spelling::dialect_cuda : Spelling::glsl);
    names += std::format(" using {0} = ::tandem_structs::{0};", type->name);
  }
  return std::format("#define TANDEM_STRUCTS {}\n#define TANDEM_STRUCT_NAMES{}\n", definitions,
                     names);
}

}  // namespace

std::string kernel_source(const Plan& plan, const Kernel& kernel, const Target& target) {
  Pass pass = kernel.pass;
  for (const char* name : grid_arguments) pass.arguments.push_back({name, ArgumentType::u32});
  std::string source = describe(plan, pass, target.language);
  const Size3 block = kernel.block;
  source += std::format(
      "#define BLOCK_X {}u\n#define BLOCK_Y {}u\n#define BLOCK_Z {}u\n#define BLOCK_THREADS {}u\n"
      "#define WARP_SIZE {}u\n#define TANDEM_SUBGROUPS {:d}\n#define TANDEM_PRECISE {:d}\n"
      "#define TANDEM_CHECKED {:d}\n#define TANDEM_ENTRY {}\n",
      block.x, block.y, block.z, block.x * block.y * block.z, target.warp_size, target.subgroups,
      target.math == Math::precise, kernel.checked, cuda_entry_name(kernel));
  source += std::format("#define HAS_ATOMICS_64 {:d}\n", target.atomics64);
  source += describe_structs(plan, kernel, target.language);
  const auto expand = [&](std::string_view path) {
    return expand_includes(plan.sources, path, kernel.body);
  };
  if (is_checked_in_cuda(kernel)) refuse_narrow_atomics(plan, pass, expand(kernel.body));
  if (target.language != Language::cuda) {
    std::string code = expand(kernel.body.empty() ? kernel.native_glsl : "shaders/entry.comp");
    if (kernel.body.empty())
      code = expand("shaders/arguments.glsl") + native::glsl_prelude(plan, kernel, code) + code;
    // Unless the code asks which API it is on, both have one source and share its compilation.
    const bool asks = target.language == Language::gl && code.find("VULKAN") != std::string::npos;
    source += (asks ? "#undef VULKAN\n" : "") + code;
    return is_checked_in_cuda(kernel) ? translate_kernel(source, pass, target.language) : source;
  }
  source += expand(kernel.body.empty() ? kernel.native_cuda : "kernels/entry.cu");
  return is_checked_in_cuda(kernel) ? translate_kernel(source, pass, target.language) : source;
}

std::string cuda_entry_name(const Kernel& kernel) {
  return kernel.body.empty() ? kernel.pass.label : kernel.pass.label + "_kernel";
}

DrawingSource drawing_source(const Plan& plan, const Drawing& drawing) {
  const auto stage = [&](const std::string& body) {
    return describe(plan, drawing.pass, Language::vulkan) +
           expand_includes(plan.sources, "shaders/draw.glsl", body);
  };
  return {stage(drawing.vertex), stage(drawing.fragment)};
}

}  // namespace app
