#include "compile/compute_shader.hpp"

#include <algorithm>
#include <format>

#include "compile/element_types.hpp"
#include "compile/native/prelude.hpp"
#include "compile/spirv/atomics.hpp"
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
      source_(kernel_source(
          plan, kernel, {language, math, device.subgroups, device.warp_size, device.atomics64})) {
  for (std::uint32_t slot = 0; slot < kernel.pass.bindings.size(); ++slot) {
    const Binding& binding = kernel.pass.bindings[slot];
    const Resource& resource = plan.resources[binding.resource];
    const ElementFormat format = bound_format(plan, binding);
    if (resource.kind != Kind::buffer || !is_packed(format)) continue;
    if (kernel.body.empty() && !native::declares_elements(source_, binding.name, format)) continue;
    packed_.push_back({slot, static_cast<std::uint32_t>(size_of(format.scalar)), format.channels,
                       static_cast<std::uint32_t>(resource.allocated_bytes() - resource.bytes()),
                       binding.use != Use::read});
  }
}

std::string ComputeShader::source() const {
  std::string text = source_;
  for (const PackedBuffer& each : packed_) {
    text += std::format("\n// {} {} {} {} {}", each.binding, each.scalar_bytes, each.channels,
                        each.spare_bytes, each.written);
  }
  return text;
}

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
  const spirv::Instruction doubles{spv::OpCapability, 0, 0, {spv::CapabilityFloat64}};
  if (!device_.doubles && std::ranges::count(module.preamble, doubles) != 0)
    throw CompileError(label, std::format("it uses doubles, which {} does not have", device_.name));
  lower_atomics(module, device_, label);
  if (kernel_.checked) {
    preserve_special_values(module);
    use_cuda_conversions(module);
    check_indices(module, static_cast<std::uint32_t>(kernel_.pass.bindings.size()));
  }
  for (const PackedBuffer& buffer : packed_) {
    try {
      pack_buffer(module, buffer);
    } catch (const std::invalid_argument& error) {
      throw CompileError(
          label, std::format("'{}': {}", kernel_.pass.bindings[buffer.binding].name, error.what()));
    }
  }
  use_c_arithmetic(module);
  return module.words();
}

std::size_t ComputeShader::shared_bytes() const {
  const spirv::Module module(compile_spirv(kernel_.pass.label, source_, ShaderStage::compute));
  return variable_bytes(module, spv::StorageClassWorkgroup);
}

}  // namespace app
