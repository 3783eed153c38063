#include "shared_buffer.hpp"

#include <unistd.h>

#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

using detail::protocol::Location;

std::size_t in_whole_pages(std::size_t size) {
  const auto page = static_cast<std::size_t>(getpagesize());
  return (size + page - 1) / page * page;
}

}  // namespace

HostRegistration::HostRegistration(void* start, std::size_t size) {
  detail::check_cuda(cudaHostRegister(start, in_whole_pages(size),
                                      cudaHostRegisterPortable | cudaHostRegisterMapped),
                     "map the viewer's shared memory", "the host may be short of memory");
  *start_.put() = start;
}

void* device_address(void* registered) {
  void* address = nullptr;
  check(cudaHostGetDevicePointer(&address, registered, 0));
  return address;
}

SharedBuffer::SharedBuffer(Location location, std::size_t size, int device) {
  if (location == Location::device) {
    descriptor_ = detail::Descriptor(exported_.emplace(size, device).export_descriptor());
    return;
  }
  descriptor_ = detail::make_memory_file(in_whole_pages(size));
  mapping_ = detail::Mapping(descriptor_, in_whole_pages(size));
  if (location == Location::pinned) registration_.emplace(mapping_.data(), mapping_.size());
}

void* SharedBuffer::data() const {
  if (exported_) return exported_->data();
  return registration_ ? device_address(mapping_.data()) : mapping_.data();
}

}  // namespace tandem::viewer
