#pragma once

#include <tandem/device.hpp>

#include <cstddef>
#include <memory>

namespace tandem {

/// CUDA device memory that Vulkan, OpenGL and other processes can import. It lives until this
/// object, every descriptor and every import are gone, even if this process has ended.
class ExportedMemory {
 public:
  /// Allocates at least `size` bytes, with unspecified contents, on the device with this ordinal.
  ExportedMemory(std::size_t size, int device);
  ExportedMemory(ExportedMemory&&) noexcept;
  ExportedMemory& operator=(ExportedMemory&&) noexcept;
  /// CUDA work on the memory must have finished by now.
  ~ExportedMemory();

  [[nodiscard]] void* data() const;
  /// Returns the size of the whole allocation, which an importer needs.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] const Uuid& device_uuid() const;
  /// Returns a new opaque file descriptor, which the caller must close or hand to an importer.
  [[nodiscard]] int export_descriptor() const;

 private:
  struct Allocation;
  std::unique_ptr<Allocation> allocation_;
};

}  // namespace tandem
