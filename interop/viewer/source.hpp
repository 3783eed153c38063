#pragma once

#include <tandem/detail/shape.hpp>
#include <tandem/detail/viewer_protocol.hpp>

#include "gather.hpp"

namespace tandem::viewer {

namespace protocol = detail::protocol;

/// Returns the strides of a tightly packed array whose shape has been checked.
std::vector<std::int64_t> packed_strides(const ArrayView& array);

/// A caller's array that has been checked, and is ready to be read.
class Source {
 public:
  /// Throws ErrorCode::invalid_argument with a text that starts with "its". It waits for the stream
  /// only if the array is in pinned host memory, which the caller may overwrite outside any stream.
  Source(const ArrayView& array, protocol::Part part);

  /// Returns the size of the packed array.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] const Gather& gather() const { return gather_; }

  void copy_on_host(void* packed) const;
  /// The array's device must be current.
  void copy_on_device(void* packed) const;

  detail::Shape shape;
  /// This is empty for host memory.
  std::optional<int> device;
  cudaStream_t stream;
  std::shared_ptr<const void> owner;

 private:
  void read_strides(const ArrayView& array);
  void locate();
  /// Tells whether copying the bytes of a run is enough.
  [[nodiscard]] bool has_packed_runs() const;

  Gather gather_;
};

}  // namespace tandem::viewer
