#include "backends/cuda/strays.hpp"

#include <algorithm>
#include <atomic>
#include <format>

namespace app::cuda {

std::size_t report_bytes(const Plan& plan) {
  const bool any = std::ranges::any_of(plan.kernels, &Kernel::checked);
  return any ? plan.kernels.size() * sizeof(StrayReport) : 0;
}

std::span<StrayReport> start_reports(std::span<std::byte> memory) {
  const std::span reports(reinterpret_cast<StrayReport*>(memory.data()),
                          memory.size() / sizeof(StrayReport));
  std::ranges::fill(reports, StrayReport{});
  return reports;
}

std::optional<std::string> describe_stray(const Plan& plan, std::span<StrayReport> reports) {
  for (KernelId id = 0; id < reports.size(); ++id) {
    const auto [array, index] = std::atomic_ref(reports[id].stray).load();
    if (array == 0) continue;
    const Pass& pass = plan.kernels[id].pass;
    std::string name = "a shared array";
    auto count = static_cast<std::size_t>(-array);
    if (array > 0) {
      const Binding& binding = pass.bindings.at(static_cast<std::size_t>(array - 1));
      name = std::format("'{}'", binding.name);
      count = element_count(plan.resources[binding.resource].shape);
    }
    return std::format("out of bounds in pass '{}': index {} of {}, which ends at {}", pass.label,
                       index, name, count - 1);
  }
  return std::nullopt;
}

}  // namespace app::cuda
