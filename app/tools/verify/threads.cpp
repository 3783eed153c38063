#include "tools/verify/threads.hpp"

#include <set>

#include "support/text.hpp"

namespace app {
namespace {

// The grids have one, two and three dimensions. No block is a multiple of 32.
constexpr std::array grids{Size3{5}, Size3{3, 4}, Size3{3, 2, 5}};
constexpr std::array blocks{Size3{77}, Size3{11, 7}, Size3{5, 3, 7}};

Size3 coordinates_of(std::size_t index, Size3 size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

/// Returns all that the two languages define alike. GLSL leaves the grouping into subgroups open.
auto indices_of(const ThreadRecord& thread) {
  return std::tie(thread.grid_size, thread.block_size, thread.block, thread.thread, thread.position,
                  thread.local_index, thread.global_index);
}

ThreadRecord defined_thread(unsigned index, const LaunchShape& shape) {
  const Size3 size = shape.block;
  const auto local = static_cast<unsigned>(index % size.volume());
  const Size3 block = coordinates_of(index / size.volume(), shape.grid);
  const Size3 thread = coordinates_of(local, size);
  return {.grid_size = shape.grid,
          .local_index = local,
          .block = block,
          .global_index = index,
          .block_size = size,
          .thread = thread,
          .position = {block.x * size.x + thread.x, block.y * size.y + thread.y,
                       block.z * size.z + thread.z}};
}

}  // namespace

std::vector<Measure> judge_launch(const Launch& launch) {
  Measure indices{"wrong indices"};
  Measure lanes{"wrong lanes"};
  std::set<std::array<std::uint32_t, 3>> taken;
  for (unsigned index = 0; const ThreadRecord& thread : launch.threads) {
    indices.error +=
        indices_of(thread) == indices_of(defined_thread(index++, launch.shape)) ? 0 : 1;
    const std::uint32_t block = thread.global_index - thread.local_index;
    const bool free = taken.insert({block, thread.warp, thread.lane}).second;
    lanes.error += free && thread.lane < launch.warp_size ? 0 : 1;
  }
  if (launch.warp_size == unknown_id) return {indices};
  return {indices, lanes};
}

void compile_threads(const Verifier& verifier, CompileAhead& ahead) {
  for (const BackendInfo* backend_info : verifier.backends) {
    const DeviceTraits device = open_backend(*backend_info, verifier.devices);
    for (const Size3 block : blocks)
      ahead.add(*backend_info, plan_threads({grids.front(), block}, device), {});
  }
}

void verify_threads(const Verifier& verifier) {
  for (int grid_axes = 0; const Size3 grid : grids) {
    ++grid_axes;
    for (int block_axes = 0; const Size3 block : blocks) {
      const std::string name = std::format("{}D grid, {}D block", grid_axes, ++block_axes);

      for (const BackendInfo* backend_info : verifier.backends) {
        verifier.check("threads", name, backend_info->name, [&] {
          return judge_launch(record_launch(*backend_info, verifier.devices, {grid, block}));
        });
      }
    }
  }
}

}  // namespace app
