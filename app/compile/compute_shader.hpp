#pragma once

#include "compile/compilers.hpp"
#include "compile/packed_buffer.hpp"

namespace app {

/// A kernel's GLSL for one device. It holds no reference, so any thread may compile it later.
class ComputeShader {
 public:
  ComputeShader(const Plan& plan, const Kernel& kernel, const DeviceTraits& device, Math math,
                Language language = Language::vulkan);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  /// Returns the source and the packing of its buffers, which tell this shader from every other on
  /// the device.
  [[nodiscard]] std::string source() const;

  /// Returns SPIR-V for Vulkan with C's arithmetic, and with index checks if the kernel is checked.
  /// Its BoundsViolation is then bound after its other bindings.
  /// Throws a CompileError, also if the kernel needs more memory than a block or thread may have.
  [[nodiscard]] Spirv compile() const;

  /// Returns the size of the shared arrays, for which OpenGL and Vulkan have no query.
  [[nodiscard]] std::size_t shared_bytes() const;

 private:
  Kernel kernel_;
  DeviceTraits device_;
  std::string source_;
  std::vector<PackedBuffer> packed_;
};

}  // namespace app
