#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "support/parallel.hpp"

namespace app {

/// Parts the indices below `total` into runs and calls `work` with each, on all cores if there are
/// enough to pay for the threads.
inline void in_batches(std::size_t total,
                       const std::function<void(std::size_t first, std::size_t count)>& work) {
  constexpr std::size_t batch = std::size_t{1} << 18;
  const std::size_t batches = (total + batch - 1) / batch;
  const auto run = [&](std::size_t i) { work(i * batch, std::min(batch, total - i * batch)); };
  if (batches > 4) return in_parallel(batches, run);
  for (std::size_t i = 0; i < batches; ++i) run(i);
}

/// memcpy(), on all cores if there is much to copy.
inline void copy_bytes(std::byte* to, std::span<const std::byte> from) {
  constexpr std::size_t unit = 4;  // so that a batch is a mebibyte
  in_batches((from.size() + unit - 1) / unit, [&](std::size_t first, std::size_t count) {
    const std::size_t offset = first * unit;
    std::memcpy(to + offset, &from[offset], std::min(count * unit, from.size() - offset));
  });
}

}  // namespace app
