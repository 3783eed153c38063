#pragma once

#include <array>
#include <cstdint>

namespace app {

/// What a checked kernel writes when it has used an index outside an array. kernels/bounds.cuh and
/// spirv::check_indices() write it.
struct BoundsViolation {
  /// A buffer is `first_buffer` plus its slot among the pass's bindings.
  enum Array : std::uint32_t { none, vector, local, shared, first_buffer };

  std::int32_t index = 0;
  std::uint32_t length = 0;
  std::uint32_t unused = 0;
  /// This comes last, so that a host that sees it sees the rest too.
  std::uint32_t array = none;
  /// Each kernel binds its own report, and no driver asks for more alignment than this gives.
  /// CUDA sends stores outside a buffer here, so this holds the largest struct.
  std::array<std::byte, 1264> padding{};
};

}  // namespace app
