#pragma once

#include <tandem/handle.hpp>

#include <tandem/access.hpp>

#include "devices/cuda/device.hpp"
#include "devices/cuda/modules.hpp"
#include "tools/conformance/sharing.hpp"

namespace app::conformance {

inline constexpr unsigned stamp_words = 256;

/// Returns a cubin, or PTX, with the conformance kernels.
std::string compile_kernels(int architecture);

/// The CUDA side of the checks. Makes `ordinal` the current device.
class Kernels {
 public:
  explicit Kernels(int ordinal);

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// Copies every texel of the resource to `seen`, then replaces it from `fresh`. Either may be
  /// null; both are laid out as Spec describes.
  void exchange(const tandem::Access& access, const tandem::SharedResource& resource,
                const Spec& spec, std::byte* seen, const std::byte* fresh) const;

  /// Writes `value` to `stamp_words` words, idling for `delay` clock cycles between the halves.
  void stamp(cudaStream_t stream, unsigned* words, unsigned value, unsigned delay) const;

 private:
  tandem::UniqueStream stream_;
  cuda::Library library_;
  cudaKernel_t exchange_;
  cudaKernel_t stamp_;
};

}  // namespace app::conformance
