#include "devices/bounds_reports.hpp"

#include <algorithm>
#include <atomic>
#include <format>

namespace app {

std::size_t report_bytes(const Plan& plan) {
  const bool any = std::ranges::any_of(plan.kernels, &Kernel::checked);
  return any ? plan.kernels.size() * sizeof(BoundsViolation) : 0;
}

std::span<BoundsViolation> start_reports(std::span<std::byte> memory) {
  std::ranges::fill(memory, std::byte{0});
  return {reinterpret_cast<BoundsViolation*>(memory.data()),
          memory.size() / sizeof(BoundsViolation)};
}

std::optional<std::string> describe_violation(const Plan& plan,
                                              std::span<BoundsViolation> reports) {
  for (KernelId id = 0; id < reports.size(); ++id) {
    BoundsViolation& report = reports[id];
    const std::uint32_t array = std::atomic_ref(report.array).load();
    if (array == BoundsViolation::none) continue;
    const Pass& pass = plan.kernels[id].pass;
    constexpr std::array kinds{"", "a vector", "a local array", "a shared array"};
    const std::string name = array < kinds.size()
                                 ? kinds.at(array)
                                 : std::format("'{}'", pass.bindings.at(array - kinds.size()).name);
    return std::format("out of bounds in pass '{}': index {} of {}, which ends at {}", pass.label,
                       report.index, name, report.length - 1);
  }
  return std::nullopt;
}

}  // namespace app
