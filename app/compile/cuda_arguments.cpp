#include "compile/cuda_arguments.hpp"

#include <cstring>

#include "compile/bounds_violation.hpp"

namespace app {

std::vector<std::byte> CudaArgumentLayout::pack(const Plan& plan, const Dispatch& dispatch,
                                                std::span<const std::uint64_t> handles,
                                                std::uint64_t reports) const {
  const std::size_t lengths = argument(0) + argument_bytes(kernel_);
  std::vector<std::byte> block((lengths + (checked_ ? 4 * count_ : 0) + 7) / 8 * 8);
  const auto put = [&](std::size_t offset, auto value) {
    std::memcpy(&block[offset], &value, sizeof value);
  };
  if (checked_) put(0, reports + dispatch.kernel * sizeof(BoundsViolation));
  for (std::size_t slot = 0; slot < count_; ++slot) {
    const ResourceId id = dispatch.uses[slot].resource;
    put(binding(slot), handles[id]);
    if (checked_)
      put(lengths + 4 * slot, static_cast<std::uint32_t>(element_count(plan.resources[id].shape)));
  }
  for (std::size_t word = 0; argument(word) < lengths; ++word)
    put(argument(word), dispatch.arguments[word]);
  return block;
}

}  // namespace app
