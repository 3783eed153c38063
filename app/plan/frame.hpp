#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <initializer_list>
#include <variant>

#include "plan/plan.hpp"

namespace app {

/// A pass's arguments as the GPU reads them: 128 bytes, which every Vulkan driver can push.
using ArgumentWords = std::array<std::uint32_t, 32>;

/// The alternatives are in the order of ArgumentType.
using ArgumentValue = std::variant<float, int, unsigned, glm::mat4, bool, glm::vec3>;

/// After its own arguments, a dialect kernel gets its first block and the whole grid's size.
inline constexpr std::array grid_arguments{"tandem_first_x", "tandem_first_y", "tandem_first_z",
                                           "tandem_grid_x",  "tandem_grid_y",  "tandem_grid_z"};

struct ResourceUse {
  ResourceId resource = 0;
  Use use = Use::read;
};

struct Dispatch {
  KernelId kernel = 0;
  Size3 grid;
  ArgumentWords arguments{};
  /// Holds what each of the pass's bindings is bound to.
  std::vector<ResourceUse> uses;
  /// The dispatch counts toward Timing::compute. A frame's timed dispatches must be consecutive.
  bool timed = true;
  /// The dispatch continues a grid that an earlier one began.
  bool continues = false;
};

struct DrawSize {
  DrawSize(unsigned each = 0, unsigned copies = 1) : vertices(each), instances(copies) {}

  unsigned vertices;
  unsigned instances;
};

struct Draw {
  DrawingId drawing = 0;
  DrawSize size;
  ArgumentWords arguments{};
  /// Holds what each binding is bound to, then the indices and the counts if there are any.
  std::vector<ResourceUse> uses;
  /// This is not 0 where a draw continues an earlier one, and then the target is not cleared.
  unsigned first_vertex = 0;
};

/// Where a submission lies in its frame. A frame that is sent whole is both first and last.
struct PartPosition {
  bool first = true;
  bool last = true;
};

/// One frame's passes: draws, then dispatches, then draws. That order makes it one visit to CUDA.
class Frame {
 public:
  /// The plan must outlive the frame.
  Frame(const Plan& plan, Size3 max_grid) : plan_(&plan), max_grid_(max_grid) {}

  /// A grid past the device's limit becomes several dispatches, which the dialect hides. `bound`
  /// gives the resources for the pass's first bindings, and the others keep their own.
  void dispatch(KernelId kernel, Size3 grid, std::span<const ArgumentValue> arguments,
                std::span<const ResourceId> bound = {});
  void dispatch(KernelId kernel, Size3 grid, std::initializer_list<ArgumentValue> arguments = {}) {
    dispatch(kernel, grid, std::span(arguments));
  }
  /// Dispatches enough of the kernel's blocks to cover `threads`.
  void cover(KernelId kernel, Size3 threads, std::span<const ArgumentValue> arguments,
             std::span<const ResourceId> bound = {}) {
    dispatch(kernel, grid_covering(threads, plan_->kernels.at(kernel).block), arguments, bound);
  }
  void cover(KernelId kernel, Size3 threads, std::initializer_list<ArgumentValue> arguments = {}) {
    cover(kernel, threads, std::span(arguments));
  }
  void draw(DrawingId drawing, DrawSize size, std::span<const ArgumentValue> arguments,
            std::span<const ResourceId> bound = {});
  void draw(DrawingId drawing, DrawSize size, std::initializer_list<ArgumentValue> arguments = {},
            std::span<const ResourceId> bound = {}) {
    draw(drawing, size, std::span(arguments), bound);
  }

  /// Returns the number of draws and dispatches. The next two functions index them in running
  /// order.
  [[nodiscard]] std::size_t commands() const {
    return before.size() + dispatches.size() + after.size();
  }
  /// Returns null if that command is a dispatch.
  [[nodiscard]] const Draw* draw_at(std::size_t index) const;
  /// Adds up to `most` blocks or vertices of a command of `whole`, after the `done` that earlier
  /// parts took, and returns how many it added. A native kernel, and a draw with instances or with
  /// counts from the GPU, cannot be divided and is added whole.
  std::size_t add_part(const Frame& whole, std::size_t index, std::size_t done, std::size_t most);

  std::vector<Draw> before;
  std::vector<Dispatch> dispatches;
  std::vector<Draw> after;
  PartPosition position;

 private:
  const Plan* plan_;
  Size3 max_grid_;
};

/// Returns the size of the kernel's argument block, without its bindings.
std::size_t argument_bytes(const Kernel& kernel);

}  // namespace app
