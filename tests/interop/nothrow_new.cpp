// support.cpp replaces new and delete. The standard library sends this form there by itself, but
// ASan brings its own, whose memory that delete could not free.

#include <new>

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
