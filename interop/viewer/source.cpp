#include "source.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>

#include "core/cuda_driver.hpp"
#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

using enum ElementType;
static_assert(Gather::most_axes == protocol::most_axes);

constexpr std::int64_t most_elements = std::numeric_limits<std::int32_t>::max();
/// No address space is this large, and sums of a few such distances do not overflow.
constexpr std::int64_t farthest = std::int64_t{1} << 57;

template <class... Values>
[[noreturn]] void refuse(std::format_string<const Values&...> text, const Values&... values) {
  detail::fail(ErrorCode::invalid_argument, text, values...);
}

std::int64_t size_of(ElementType type) {
  switch (type) {
    case boolean:
    case int8:
    case uint8: return 1;
    case int16:
    case uint16:
    case float16:
    case bfloat16: return 2;
    case int32:
    case uint32:
    case float32: return 4;
    case int64:
    case uint64:
    case float64: return 8;
  }
  refuse("its type is no ElementType");
}

ElementType packed_type(ElementType type, protocol::Part part) {
  if (part == protocol::faces) {
    if (type == boolean || type >= float16) refuse("its elements must be integers");
    return uint32;
  }
  switch (type) {
    case boolean:  // Bytes would stand for colors from 0 to 255.
    case int8:
    case int16: return int32;
    case uint16: return uint32;
    case bfloat16: return float32;
    case int64:
    case uint64: return float64;
    default: return type;
  }
}

/// Without a CUDA driver every pointer is the host's.
cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  const cudaError_t status = cudaPointerGetAttributes(&attributes, pointer);
  if (status != cudaErrorInsufficientDriver && status != cudaErrorNoDevice) check(status);
  discard(status);
  return status == cudaSuccess ? attributes : cudaPointerAttributes{};
}

}  // namespace

std::vector<std::int64_t> packed_strides(const ArrayView& array) {
  std::vector<std::int64_t> strides(array.shape.size());
  std::exclusive_scan(array.shape.rbegin(), array.shape.rend(), strides.rbegin(),
                      size_of(array.type), std::multiplies{});
  return strides;
}

Source::Source(const ArrayView& array, protocol::Part part)
    : shape(array.shape.begin(), array.shape.end()),
      stream(array.stream),
      owner(array.owner),
      gather_{.first = static_cast<const std::byte*>(array.data),
              .from = array.type,
              .to = packed_type(array.type, part)} {
  if (shape.size() > protocol::most_axes)
    refuse("its {} axes are too many; pass at most {}", shape.size(), protocol::most_axes);
  if (!array.strides.empty() && array.strides.size() != shape.size())
    refuse("its {} axes have {} strides", shape.size(), array.strides.size());
  std::int64_t count = 1;
  for (const std::int64_t extent : array.shape) {
    if (extent < 0) refuse("its shape has the negative extent {}", extent);
    count = std::min(count * std::min(extent, most_elements + 1), most_elements + 1);
  }
  if (count > most_elements) {
    refuse("its shape {} is too large; pass a part with at most {} elements",
           detail::to_string(shape), most_elements);
  }
  gather_.count = static_cast<std::uint32_t>(count);
  if (count == 0) return;
  if (array.data == nullptr) refuse("its data pointer is null");
  read_strides(array);
  if (!array.on_host) locate();
}

void Source::read_strides(const ArrayView& array) {
  const std::vector<std::int64_t> strides =
      array.strides.empty() ? packed_strides(array) : array.strides;
  int& axes = gather_.axes;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    const std::int64_t extent = array.shape[axis];
    const std::int64_t stride = strides[axis];
    if (extent == 1) continue;
    if (stride > farthest / extent || stride < -farthest / extent)
      refuse("its stride of {} bytes reaches beyond all memory", stride);
    if (axes > 0 && stride == gather_.strides[axes - 1] * gather_.extents[axes - 1]) {
      gather_.extents[axes - 1] *= static_cast<std::uint32_t>(extent);
    } else {
      gather_.extents[axes] = static_cast<std::uint32_t>(extent);
      gather_.strides[axes++] = stride;
    }
  }
  if (axes > 0) return;
  gather_.extents[0] = 1;
  gather_.strides[axes++] = size_of(array.type);
}

void Source::locate() {
  const cudaPointerAttributes place = attributes_of(gather_.first);
  if (place.type == cudaMemoryTypeUnregistered) return;
  std::optional<detail::ContextScope> scope;
  if (place.type != cudaMemoryTypeHost) scope.emplace(place.device);
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(stream, &capture));
  if (capture != cudaStreamCaptureStatusNone)
    refuse("its stream is capturing a CUDA graph; show it after the graph's launch instead");
  if (place.type == cudaMemoryTypeHost) return check(cudaStreamSynchronize(stream));
  device = place.device;

  // A bad address in the kernel would end the job's CUDA context.
  const std::int64_t size = size_of(gather_.from);
  const auto first = std::bit_cast<std::int64_t>(gather_.first);
  std::array ends{first, first + size - 1};
  bool aligned = first % size == 0;
  for (int axis = 0; axis < gather_.axes; ++axis) {
    const std::int64_t stride = gather_.strides[axis];
    ends[stride < 0 ? 0 : 1] += stride * (gather_.extents[axis] - 1);
    aligned &= stride % size == 0;
  }
  if (!aligned) refuse("its address and strides must be multiples of {} bytes", size);
  for (const std::int64_t end : ends) {
    if (end != first && attributes_of(std::bit_cast<const void*>(end)).type != place.type)
      refuse("its shape {} and strides reach outside its memory", detail::to_string(shape));
  }
}

std::size_t Source::bytes() const {
  return gather_.count * static_cast<std::size_t>(size_of(gather_.to));
}

bool Source::has_packed_runs() const {
  const std::int64_t size = size_of(gather_.from);
  const bool keeps_bits = size == size_of(gather_.to) && (size < 8 || gather_.from == float64);
  return keeps_bits && gather_.strides[0] == size;
}

void Source::copy_on_host(void* packed) const {
  const std::uint32_t length = gather_.extents[0];
  const auto size = static_cast<std::size_t>(size_of(gather_.to));
  const bool is_plain = has_packed_runs();
  for (std::uint32_t start = 0; start < gather_.count; start += length) {
    const std::byte* from = address_of(gather_, start);
    if (is_plain) {
      std::memcpy(static_cast<std::byte*>(packed) + start * size, from, length * size);
    } else {
      convert(gather_, {from, gather_.strides[0], packed, start, length});
    }
  }
}

void Source::copy_on_device(void* packed) const {
  detail::check_cuda(
      gather_.axes == 1 && has_packed_runs()
          ? cudaMemcpyAsync(packed, gather_.first, bytes(), cudaMemcpyDefault, stream)
          : launch_gather(gather_, packed, stream),
      "copy the array", "check its shape, and that its stream is on its device");
}

}  // namespace tandem::viewer
