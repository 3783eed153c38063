#include "backends/device_pair.hpp"

#include <algorithm>
#include <format>

#include "backends/cuda/executor.hpp"
#include "backends/gl/device.hpp"
#include "support/errors.hpp"

namespace app {

DevicePair::DevicePair(Devices& devices) {
  const std::vector<tandem::CudaDevice> all = tandem::cuda_devices();
  const auto find = [&](const std::optional<tandem::Uuid>& uuid) {
    return std::ranges::find_if(all, [&](const auto& device) { return device.uuid == uuid; });
  };
  const std::optional<tandem::Uuid>& chosen = devices.chosen();
  if (chosen && find(chosen) == all.end())
    throw Unavailable(std::format("device {} is not a CUDA device", tandem::to_string(*chosen)));
  try {
    gl_ = &devices.window_gl();
  } catch (const Unavailable&) {
    if (!chosen) throw;
    elsewhere_ = std::make_unique<Devices>(DeviceOptions{});
    gl_ = &elsewhere_->gl();
  }
  const auto preferred = find(chosen ? chosen : gl_->uuid());
  cuda_ = preferred != all.end() ? *preferred : all.front();
}

DeviceTraits DevicePair::traits() const {
  DeviceTraits traits = cuda::traits_of(cuda_.ordinal, gl_->traits());
  if (gl_->uuid() == cuda_.uuid) return traits;
  traits.name = std::format("{} + {}", cuda_.name, traits.name);
  cudaDeviceProp properties{};
  tandem::check(cudaGetDeviceProperties(&properties, cuda_.ordinal));
  if (traits.memory_bytes == 0 || traits.memory_bytes > properties.totalGlobalMem)
    traits.memory_bytes = properties.totalGlobalMem;
  return traits;
}

}  // namespace app
