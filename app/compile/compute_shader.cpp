#include "compile/compute_shader.hpp"

#include <format>

#include "compile/spirv/passes.hpp"

namespace app {
namespace {

/// This is CUDA's limit. Software drivers would overflow their stacks not far beyond it.
constexpr std::size_t max_local_bytes = std::size_t{512} << 10U;

}  // namespace

ComputeShader::ComputeShader(const Plan& plan, const Kernel& kernel, const DeviceTraits& device,
                             Math math, Language language)
    : kernel_(kernel),
      device_(device),
      source_(kernel_source(plan, kernel, {language, math, device.subgroups, device.warp_size})) {}

Spirv ComputeShader::compile() const {
  const std::string& label = kernel_.pass.label;
  spirv::Module module(compile_spirv(label, source_, ShaderStage::compute));
  const auto require_at_most = [&](std::size_t bytes, std::size_t limit, std::string_view memory) {
    if (bytes <= limit) return;
    throw CompileError(label, std::format("it has {} bytes of {} memory, but the limit on {} is {}",
                                          bytes, memory, device_.name, limit));
  };
  require_at_most(variable_bytes(module, spv::StorageClassWorkgroup), device_.max_shared_bytes,
                  "shared");
  require_at_most(variable_bytes(module, spv::StorageClassFunction) +
                      variable_bytes(module, spv::StorageClassPrivate),
                  max_local_bytes, "local");
  if (kernel_.checked) {
    preserve_special_values(module);
    use_cuda_conversions(module);
    check_indices(module, static_cast<std::uint32_t>(kernel_.pass.bindings.size()));
  }
  use_c_arithmetic(module);
  return module.words();
}

std::size_t ComputeShader::shared_bytes() const {
  const spirv::Module module(compile_spirv(kernel_.pass.label, source_, ShaderStage::compute));
  return variable_bytes(module, spv::StorageClassWorkgroup);
}

}  // namespace app
