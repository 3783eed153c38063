#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace tandem::detail {

/// A list on the stack, so that a frame's batch allocates nothing. Longer ones spill to the heap.
template <class T>
class Scratch {
  static constexpr std::size_t capacity = 64;
  alignas(T) std::array<std::byte, capacity * sizeof(T)> storage_;  // NOLINT(*-sizeof-expression)
  std::pmr::monotonic_buffer_resource pool_{storage_.data(), storage_.size()};

 public:
  Scratch() { items.reserve(capacity); }

  [[nodiscard]] unsigned count() const { return static_cast<unsigned>(items.size()); }

  std::pmr::vector<T> items{&pool_};
};

}  // namespace tandem::detail
