#pragma once

#include <glm/mat4x4.hpp>

#include <initializer_list>
#include <variant>

#include "scene/plan.hpp"

namespace app {

/// A pass's arguments as the GPU reads them: 128 bytes, which every Vulkan driver can push.
using ArgumentWords = std::array<std::uint32_t, 32>;

/// In the order of ArgumentType.
using ArgumentValue = std::variant<float, int, unsigned, glm::mat4>;

struct Dispatch {
  KernelId kernel = 0;
  Size3 grid;
  ArgumentWords arguments{};
};

struct Draw {
  DrawingId drawing = 0;
  unsigned vertices = 0;
  ArgumentWords arguments{};
};

/// One frame's passes: draws, then dispatches, then draws. That order makes it one visit to CUDA.
class Frame {
 public:
  /// The plan must outlive the frame.
  Frame(const Plan& plan, Size3 max_grid) : plan_(&plan), max_grid_(max_grid) {}

  /// A grid past the device's limit becomes several dispatches, which the dialect hides.
  void dispatch(KernelId kernel, Size3 grid, std::span<const ArgumentValue> arguments);
  void dispatch(KernelId kernel, Size3 grid, std::initializer_list<ArgumentValue> arguments = {}) {
    dispatch(kernel, grid, std::span(arguments));
  }
  /// Dispatches enough of the kernel's blocks to cover `threads`.
  void cover(KernelId kernel, Size3 threads, std::span<const ArgumentValue> arguments) {
    dispatch(kernel, grid_covering(threads, plan_->kernels.at(kernel).block), arguments);
  }
  void cover(KernelId kernel, Size3 threads, std::initializer_list<ArgumentValue> arguments = {}) {
    cover(kernel, threads, std::span(arguments));
  }
  void draw(DrawingId drawing, unsigned vertices,
            std::initializer_list<ArgumentValue> arguments = {});

  std::vector<Draw> before;
  std::vector<Dispatch> dispatches;
  std::vector<Draw> after;

 private:
  const Plan* plan_;
  Size3 max_grid_;
};

/// After its own arguments, a dialect kernel gets its first block and the whole grid's size.
inline constexpr std::size_t split_words = 6;

/// The size of the kernel's argument block, without its bindings.
std::size_t argument_bytes(const Kernel& kernel);

}  // namespace app
