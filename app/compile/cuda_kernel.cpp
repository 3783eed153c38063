#include "compile/cuda_kernel.hpp"

#include <format>

#include "compile/compilers.hpp"
#include "compile/native/users_kernel.hpp"

namespace app {

CudaKernel compile_cuda_kernel(const Plan& plan, const Kernel& kernel, const CudaTarget& target) {
  if (is_users_native(kernel)) return native::compile_users_kernel(plan, kernel, target);
  const std::string source = kernel_source(plan, kernel, {Language::cuda, target.math});
  return {compile_cuda(kernel.pass.label, source, target.architecture, target.math),
          cuda_entry_name(kernel), standard_layout(kernel)};
}

std::optional<std::string> inline_obstacle(const Kernel& kernel, const CudaKernel& compiled) {
  constexpr std::size_t most_shared_bytes = std::size_t{48} << 10U;
  const bool large = compiled.static_shared_bytes + kernel.shared_bytes > most_shared_bytes;
  if (!large && !compiled.context_use) return std::nullopt;
  return std::format("the pass '{}' {}, which needs one of the other CUDA backends",
                     kernel.pass.label,
                     compiled.context_use.value_or("has more than 48 KiB of shared memory"));
}

}  // namespace app
