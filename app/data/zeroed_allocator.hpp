#pragma once

#include <cstddef>

namespace app {

/// Like calloc() and free(), but quicker with large blocks. Throws std::bad_alloc.
void* allocate_zeroed(std::size_t bytes);
void free_zeroed(void* block, std::size_t bytes) noexcept;

/// Spares a vector of numbers its pass over the new elements, which the system has cleared already.
/// So one that grows again within its capacity keeps the old values there.
template <class T>
struct ZeroedAllocator {
  using value_type = T;

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_zeroed(count * sizeof(T))); }
  void deallocate(T* elements, std::size_t count) noexcept {
    free_zeroed(elements, count * sizeof(T));
  }
  void construct(T* /*element*/) noexcept {}

  bool operator==(const ZeroedAllocator&) const = default;
};

}  // namespace app
