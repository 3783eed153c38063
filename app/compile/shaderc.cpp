#include <shaderc/shaderc.hpp>

#include <cstring>
#include <format>

#include "compile/compilers.hpp"
#include "compile/once.hpp"

namespace app {

Spirv compile_spirv(const std::string& label, const std::string& source, ShaderStage stage) {
  constexpr std::array kinds{shaderc_vertex_shader, shaderc_fragment_shader,
                             shaderc_compute_shader};
  const auto index = static_cast<std::size_t>(stage);
  const std::string bytes = compile_once(std::format("SPIR-V 1.3 {}\n{}", index, source), [&] {
    // Unoptimised: drivers optimise SPIR-V themselves.
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    // Kept, since the last one to go takes glslang's slow tables of built-ins with it.
    static const shaderc::Compiler compiler;
    const auto result = compiler.CompileGlslToSpv(source, kinds.at(index), label.c_str(), options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
      throw CompileError(label, result.GetErrorMessage());
    }
    return std::string(reinterpret_cast<const char*>(result.begin()),
                       reinterpret_cast<const char*>(result.end()));
  });
  Spirv words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace app
