#include "data/byte_buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "data/batches.hpp"

namespace app {

ByteBuffer::ByteBuffer(std::size_t size) : size_(size) {
  if (size == 0) return;
  data_.reset(static_cast<std::byte*>(std::calloc(size, 1)));
  if (!data_) throw std::bad_alloc();
  // Huge pages save most page faults. This is only advice, so a refusal does not matter.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* aligned = data_.get();
  if (size >= 16 * huge_page && std::align(huge_page, huge_page, aligned, size) != nullptr)
    static_cast<void>(madvise(aligned, size / huge_page * huge_page, MADV_HUGEPAGE));
}

ByteBuffer::ByteBuffer(const ByteBuffer& other) : ByteBuffer(other.size_) {
  copy_bytes(data(), other);
}

bool ByteBuffer::operator==(const ByteBuffer& other) const {
  return size_ == other.size_ && (empty() || std::memcmp(data(), other.data(), size_) == 0);
}

void ByteBuffer::Free::operator()(std::byte* bytes) const { std::free(bytes); }

}  // namespace app
