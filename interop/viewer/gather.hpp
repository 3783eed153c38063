#pragma once

// Packs an array with any strides into C order, and converts it to a type that the viewer reads.
// The host and the device run this same code.

#include <tandem/array_view.hpp>

#include <cstddef>
#include <cstring>

namespace tandem::viewer {

/// Where an array's elements are. No axis has a single element, unless it is the only one.
struct Gather {
  static constexpr int most_axes = 8;

  const std::byte* first = nullptr;
  ElementType from = ElementType::float32;
  ElementType to = ElementType::float32;
  std::uint32_t count = 0;
  int axes = 0;
  /// The fastest axis comes first.
  std::uint32_t extents[most_axes]{};
  std::int64_t strides[most_axes]{};
};

__host__ __device__ inline const std::byte* address_of(const Gather& gather, std::uint32_t index) {
  const std::byte* address = gather.first;
  for (int axis = 0; axis < Gather::most_axes && axis < gather.axes; ++axis) {
    address += static_cast<std::int64_t>(index % gather.extents[axis]) * gather.strides[axis];
    index /= gather.extents[axis];
  }
  return address;
}

/// Neighbors along the fastest axis.
struct Run {
  const std::byte* from;
  std::int64_t stride;
  void* packed;
  std::uint32_t start;
  std::uint32_t count;
};

enum class Conversion { cast, index, bfloat16 };

template <class From, class To, Conversion conversion = Conversion::cast>
__host__ __device__ void convert(const Run& run) {
  for (std::uint32_t i = 0; i < run.count; ++i) {
#ifdef __CUDA_ARCH__
    const From value = *reinterpret_cast<const From*>(run.from + i * run.stride);
#else
    From value;  // A host array need not be aligned.
    std::memcpy(&value, run.from + i * run.stride, sizeof value);
#endif
    auto result = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number.
    // An index that does not fit must stay out of range.
    if constexpr (conversion == Conversion::index) result = value >> 32 == 0 ? result : ~To{0};
    if constexpr (conversion == Conversion::bfloat16) result <<= 16;
    static_cast<To*>(run.packed)[run.start + i] = result;
  }
}

/// Types that need no conversion are copied as unsigned integers, which keeps every bit.
__host__ __device__ inline void convert(const Gather& gather, const Run& run) {
  using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  const bool is_index = gather.to == ElementType::uint32;
  switch (gather.from) {
    case ElementType::uint8:
      return is_index ? convert<uint8_t, uint32_t>(run) : convert<uint8_t, uint8_t>(run);
    case ElementType::boolean:
    case ElementType::int8: return convert<int8_t, int32_t>(run);
    case ElementType::int16: return convert<int16_t, int32_t>(run);
    case ElementType::uint16: return convert<uint16_t, uint32_t>(run);
    case ElementType::float16: return convert<uint16_t, uint16_t>(run);
    case ElementType::bfloat16: return convert<uint16_t, uint32_t, Conversion::bfloat16>(run);
    case ElementType::int32:
    case ElementType::uint32:
    case ElementType::float32: return convert<uint32_t, uint32_t>(run);
    case ElementType::float64: return convert<uint64_t, uint64_t>(run);
    case ElementType::int64:
    case ElementType::uint64:
      if (is_index) return convert<uint64_t, uint32_t, Conversion::index>(run);
      return gather.from == ElementType::int64 ? convert<int64_t, double>(run)
                                               : convert<uint64_t, double>(run);
  }
}

/// This is all that one GPU thread does.
__host__ __device__ inline void gather_element(const Gather& gather, std::uint32_t index,
                                               void* packed) {
  if (index < gather.count) convert(gather, {address_of(gather, index), 0, packed, index, 1});
}

/// Queues gather_element() for every element.
cudaError_t launch_gather(const Gather& gather, void* packed, cudaStream_t stream);

}  // namespace tandem::viewer
