#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace tandem {

/// Identifies one GPU across CUDA, Vulkan and OpenGL.
using Uuid = std::array<std::uint8_t, 16>;

/// The 8-4-4-4-12 form that nvidia-smi prints, without its "GPU-" prefix.
std::string to_string(const Uuid& uuid);

struct CudaDevice {
  int ordinal = 0;
  std::string name;
  Uuid uuid{};
};

/// Every visible CUDA device. Throws ErrorCode::no_cuda_device, with the reason, if there is none.
std::vector<CudaDevice> cuda_devices();

}  // namespace tandem
