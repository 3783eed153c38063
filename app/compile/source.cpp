#include "compile/source.hpp"

#include <ranges>

#include "compile/gl_log.hpp"
#include "compile/includes.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// GL drivers take no file name in #line, so those directives become comments.
void append_file(std::string& source, const Plan& plan, std::string_view path,
                 std::string_view body, Language language) {
  const std::string text = expand_includes(plan.sources, path, body);
  for (const auto characters : std::views::split(text, '\n')) {
    const std::string_view line(characters.begin(), characters.end());
    if (language == Language::gl && line.starts_with("#line ") && line.ends_with('"'))
      source += gl_line_comment;
    (source += line) += '\n';
  }
}

std::string element_type(Format format) {
  const bool real = format.scalar == Scalar::f32;
  const bool is_signed = format.scalar == Scalar::i32;
  if (format.channels == 1) return real ? "float" : is_signed ? "int" : "uint";
  return std::format("{}vec{}", real ? "" : is_signed ? "i" : "u", format.channels);
}

std::string pixel_format(Format format) {
  return std::format("{}{}{}", std::string_view("rgba", format.channels),
                     8 * size_of(format.scalar), format.scalar == Scalar::u8 ? "" : "f");
}

std::string describe(const Plan& plan, const Pass& pass, Language language) {
  std::string text;
  if (language != Language::cuda) text += "#version 450\n";
  if (language == Language::vulkan)
    text += "#extension GL_GOOGLE_cpp_style_line_directive : require\n";
  for (const Constant& constant : pass.constants)
    text += std::format("#define {} {}\n", constant.name, constant.value);

  text += "#define TANDEM_BINDINGS";
  for (std::size_t slot = 0; slot < pass.bindings.size(); ++slot) {
    constexpr std::array uses{"read", "write", "read_write"};
    const Binding& binding = pass.bindings[slot];
    const Resource& resource = plan.resources.at(binding.resource);
    const bool buffer = resource.kind == Kind::buffer;
    text +=
        std::format(" {}({}, {}, {}, {})",
                    buffer                 ? "BUFFER"
                    : resource.is_volume() ? "VOLUME"
                                           : "IMAGE",
                    slot, buffer ? element_type(resource.format) : pixel_format(resource.format),
                    binding.name, uses.at(static_cast<std::size_t>(binding.use)));
  }
  text += "\n#define TANDEM_ARGUMENTS";
  for (const Argument& argument : pass.arguments) {
    constexpr std::array types{"float", "int", "uint", "mat4"};
    text += std::format(" ARGUMENT({}, {})", types.at(static_cast<std::size_t>(argument.type)),
                        argument.name);
  }
  return text + (pass.arguments.empty() ? "\n" : "\n#define TANDEM_ARGUMENTS_GIVEN\n");
}

}  // namespace

std::string kernel_source(const Plan& plan, const Kernel& kernel, const Target& target) {
  std::string source = describe(plan, kernel.pass, target.language);
  const Size3 block = kernel.block;
  source += std::format(
      "#define BLOCK_X {}u\n#define BLOCK_Y {}u\n#define BLOCK_Z {}u\n#define BLOCK_THREADS {}u\n"
      "#define WARP_SIZE {}u\n#define TANDEM_SUBGROUPS {:d}\n#define TANDEM_PRECISE {:d}\n#define "
      "TANDEM_LABEL {}\n",
      block.x, block.y, block.z, block.x * block.y * block.z, target.warp_size, target.subgroups,
      target.math == Math::precise, kernel.pass.label);
  const bool cuda = target.language == Language::cuda;
  if (cuda) source += std::format("#define TANDEM_CHECKED {:d}\n", kernel.checked);
  if (kernel.body.empty()) {
    if (!cuda) append_file(source, plan, "shaders/arguments.glsl", {}, target.language);
    append_file(source, plan, cuda ? kernel.native_cuda : kernel.native_glsl, {}, target.language);
  } else {
    append_file(source, plan, cuda ? "kernels/entry.cu" : "shaders/entry.comp", kernel.body,
                target.language);
  }
  return source;
}

DrawingSource drawing_source(const Plan& plan, const Drawing& drawing, Language language) {
  const auto stage = [&](const std::string& body) {
    std::string source = describe(plan, drawing.pass, language);
    append_file(source, plan, "shaders/draw.glsl", body, language);
    return source;
  };
  return {stage(drawing.vertex), stage(drawing.fragment)};
}

}  // namespace app
