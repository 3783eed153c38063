#include "data/zeroed_allocator.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

namespace app {

void* allocate_zeroed(std::size_t bytes) {
  void* const block = std::calloc(bytes, 1);
  if (block == nullptr) throw std::bad_alloc();
  // Smaller blocks come from the heap, whose pages are mostly there already.
  constexpr std::size_t large = std::size_t{32} << 20;
  if (bytes < large) return block;

  const auto page = static_cast<std::size_t>(getpagesize());
  void* first_page = block;
  std::align(page, page, first_page, bytes);
  static_cast<void>(madvise(first_page, bytes, MADV_HUGEPAGE));  // a hint, which may be declined
  return block;
}

void free_zeroed(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

}  // namespace app
