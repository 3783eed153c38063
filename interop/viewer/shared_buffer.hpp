#pragma once

#include <tandem/detail/viewer_channel.hpp>
#include <tandem/exported_memory.hpp>
#include <tandem/handle.hpp>

namespace tandem::viewer {

/// Lets every CUDA device write a range of host memory for as long as it lives.
class HostRegistration {
 public:
  HostRegistration(void* start, std::size_t size);

 private:
  CudaHandle<void*, cudaHostUnregister> start_;
};

/// Returns the current device's address for registered host memory.
void* device_address(void* registered);

/// Memory that the client writes and the viewer reads.
class SharedBuffer {
 public:
  /// `device` counts only for Location::device.
  SharedBuffer(detail::protocol::Location location, std::size_t size, int device);

  /// Returns the address for the writer, which is the host or the current device.
  [[nodiscard]] void* data() const;
  [[nodiscard]] std::size_t size() const { return exported_ ? exported_->size() : mapping_.size(); }
  /// Returns the descriptor for the viewer. It is there only once.
  detail::Descriptor take_descriptor() { return std::move(descriptor_); }

 private:
  detail::Descriptor descriptor_;
  std::optional<ExportedMemory> exported_;
  detail::Mapping mapping_;
  std::optional<HostRegistration> registration_;
};

}  // namespace tandem::viewer
