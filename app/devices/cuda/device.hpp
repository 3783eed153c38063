#pragma once

#include <tandem/handle.hpp>

#include "plan/device_traits.hpp"

namespace app::cuda {

unsigned attribute(cudaDeviceAttr which, int ordinal);

/// Returns CUDA's limits on device `ordinal`, narrowed to those of the graphics device that works
/// with it. Throws if CUDA cannot work on it.
DeviceTraits traits_of(int ordinal, const DeviceTraits& graphics);

/// Returns the compute capability, such as 90.
int architecture_of(int ordinal);

/// This also makes the device current.
tandem::UniqueStream stream_on(int ordinal);

using PinnedMemory = tandem::CudaHandle<void*, cudaFreeHost>;
PinnedMemory allocate_pinned(std::size_t bytes);

inline dim3 to_dim3(Size3 size) { return {size.x, size.y, size.z}; }

}  // namespace app::cuda
