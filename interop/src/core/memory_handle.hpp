#pragma once

#include <fcntl.h>
#include <tandem/detail/descriptor.hpp>
#include <tandem/memory_handle.hpp>

#include <cerrno>
#include <system_error>

#include "core/fail.hpp"

namespace tandem::detail {

inline void require_valid(const MemoryHandle& memory, std::size_t buffer_size) {
  if (memory.descriptor < 0 || memory.size == 0)
    fail(ErrorCode::invalid_argument, "MemoryHandle needs a descriptor and a size above 0");
  if (buffer_size == 0 || buffer_size > memory.size) {
    fail(ErrorCode::invalid_argument, "the buffer needs a size from 1 to the memory's {}, not {}",
         memory.size, buffer_size);
  }
}

/// Calls `import` with a duplicate of the descriptor, and returns its status. A status of 0 means
/// that the driver has taken the duplicate; otherwise it is closed here.
auto import_duplicate(const MemoryHandle& memory, auto import) {
  Descriptor duplicate(fcntl(memory.descriptor, F_DUPFD_CLOEXEC, 0));
  if (!duplicate) {
    fail(ErrorCode::invalid_argument, "descriptor {} cannot be imported: {}", memory.descriptor,
         std::generic_category().message(errno));
  }
  const auto status = import(duplicate.get());
  if (status == 0) duplicate.release();
  return status;
}

}  // namespace tandem::detail
