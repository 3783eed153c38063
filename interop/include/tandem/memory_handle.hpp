#pragma once

#include <tandem/device.hpp>

#include <cstddef>

namespace tandem {

/// Describes device memory that CUDA has allocated for export, in this process or in another.
struct MemoryHandle {
  /// An opaque file descriptor, as from cuMemExportToShareableHandle. It stays the caller's, who
  /// may close it as soon as the memory is imported.
  int descriptor = -1;
  /// The size of the whole allocation, which is not a dedicated one.
  std::size_t size = 0;
  /// The GPU that holds the memory.
  Uuid device_uuid{};
};

}  // namespace tandem
