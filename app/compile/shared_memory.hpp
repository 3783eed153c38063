#pragma once

#include "scene/plan.hpp"

namespace app {

/// The size of the shared arrays that the kernel's GLSL uses. OpenGL and Vulkan have no query for
/// it, so it is read from the compiled SPIR-V.
std::size_t glsl_shared_bytes(const Plan& plan, const Kernel& kernel, const DeviceTraits& device);
std::size_t shared_bytes(std::span<const std::uint32_t> spirv);

}  // namespace app
