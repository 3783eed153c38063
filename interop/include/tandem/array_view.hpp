#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace tandem {

enum class ElementType : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

namespace detail {

template <class T>
constexpr ElementType element_type_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                "name the ElementType of an array whose elements are not plain numbers");
  if (std::is_same_v<T, bool>) return ElementType::boolean;
  if (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? ElementType::float32 : ElementType::float64;
  if (sizeof(T) == 1) return std::is_signed_v<T> ? ElementType::int8 : ElementType::uint8;
  if (sizeof(T) == 2) return std::is_signed_v<T> ? ElementType::int16 : ElementType::uint16;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? ElementType::int32 : ElementType::uint32;
  return std::is_signed_v<T> ? ElementType::int64 : ElementType::uint64;
}

/// Tells whether T is one of CUDA's vector types, such as float3.
template <class T, class = void>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<T, std::void_t<decltype(T::x), decltype(T::y)>> = true;

}  // namespace detail

/// Describes an array in host or device memory, which stays the caller's.
struct ArrayView {
  ArrayView() = default;

  ArrayView(const void* first, ElementType element_type, std::vector<std::int64_t> extents,
            cudaStream_t ordered_on = nullptr)
      : data(first), type(element_type), shape(std::move(extents)), stream(ordered_on) {}

  /// T is a number, or a vector such as float3, whose components become one more axis.
  template <class T>
  ArrayView(const T* first, std::vector<std::int64_t> extents, cudaStream_t ordered_on = nullptr)
      : data(first), shape(std::move(extents)), stream(ordered_on) {
    if constexpr (detail::is_vector<T>) {
      type = detail::element_type_of<decltype(T::x)>();
      shape.push_back(sizeof(T) / sizeof(T::x));
    } else {
      type = detail::element_type_of<T>();
    }
  }

  const void* data = nullptr;
  ElementType type = ElementType::float32;
  /// The slowest axis comes first.
  std::vector<std::int64_t> shape;
  /// Bytes from one element to the next along each axis, which may be zero or negative. Without
  /// them, the array is tightly packed.
  std::vector<std::int64_t> strides;
  /// Device memory is read after the work already queued on this stream, and before later work.
  cudaStream_t stream = nullptr;
  /// Promises that the array is in host memory and complete, so that no CUDA call is made.
  bool on_host = false;
  /// Is held until the array has been read, for memory whose reuse `stream` does not order. A later
  /// call on the viewer releases it.
  std::shared_ptr<const void> owner;
};

/// The ways to show an array. An image of one channel is a field.
enum class ViewKind { image, volume, points, mesh, plot };

}  // namespace tandem
