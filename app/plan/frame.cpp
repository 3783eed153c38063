#include "plan/frame.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "support/errors.hpp"

namespace app {
namespace {

ArgumentWords pack(const Pass& pass, std::span<const ArgumentValue> values, std::size_t reserved) {
  ArgumentWords words{};
  const auto fits = [](const ArgumentValue& value, const Argument& argument) {
    return value.index() == static_cast<std::size_t>(argument.type);
  };
  if (!std::ranges::equal(values, pass.arguments, fits) ||
      pass.argument_words() + reserved > words.size()) {
    throw std::logic_error(std::format(
        "the arguments of '{}' differ from its declaration, or are too many", pass.label));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::visit(
        [&](const auto& typed) {
          std::memcpy(&words[pass.argument_word(i)], &typed, sizeof typed);
        },
        values[i]);
  }
  return words;
}

std::vector<ResourceUse> uses_of(const Pass& pass, std::span<const ResourceId> bound) {
  std::vector<ResourceUse> uses;
  uses.reserve(pass.bindings.size());
  for (const Binding& binding : pass.bindings) {
    const ResourceId id = uses.size() < bound.size() ? bound[uses.size()] : binding.resource;
    if (!binding.can_bind(id))
      throw std::logic_error(std::format("'{}' does not declare what it binds", pass.label));
    uses.push_back({id, binding.use});
  }
  return uses;
}

/// Returns the largest box of at most `most` blocks that continues a grid after `done` blocks.
Dispatch next_blocks(Dispatch dispatch, const Pass& pass, std::size_t done, std::size_t most) {
  const Size3 grid = dispatch.grid;
  const std::size_t row = grid.x;
  const std::size_t slice = row * grid.y;
  const Size3 start{static_cast<unsigned>(done % row), static_cast<unsigned>(done % slice / row),
                    static_cast<unsigned>(done / slice)};
  const auto up_to = [](std::size_t count, unsigned left) {
    return static_cast<unsigned>(std::min<std::size_t>(count, left));
  };
  if (start.x != 0 || most < row) {
    dispatch.grid = {up_to(most, grid.x - start.x)};
  } else if (start.y != 0 || most < slice) {
    dispatch.grid = {grid.x, up_to(most / row, grid.y - start.y)};
  } else {
    dispatch.grid.z = up_to(most / slice, grid.z - start.z);
  }
  const std::span first_block = std::span(dispatch.arguments).subspan(pass.argument_words(), 3);
  dispatch.continues |= done != 0;
  first_block[0] += start.x;
  first_block[1] += start.y;
  first_block[2] += start.z;
  return dispatch;
}

}  // namespace

void Frame::dispatch(KernelId kernel, Size3 grid, std::span<const ArgumentValue> arguments,
                     std::span<const ResourceId> bound) {
  if (!after.empty()) throw std::logic_error("a frame's dispatches must not be parted by a draw");
  const Kernel& described = plan_->kernels.at(kernel);
  const Size3 most = max_grid_;
  if (described.body.empty() && (grid.x > most.x || grid.y > most.y || grid.z > most.z)) {
    throw InputError(std::format("'{}' has a grid of {}x{}x{}, but the device's limit is {}x{}x{}",
                                 described.pass.label, grid.x, grid.y, grid.z, most.x, most.y,
                                 most.z));
  }
  ArgumentWords words = pack(described.pass, arguments, grid_arguments.size());
  const std::span split = std::span(words).subspan(described.pass.argument_words());
  const auto part = [](unsigned first, unsigned whole, unsigned limit) {
    return std::min(whole - first, limit);
  };
  for (unsigned z = 0; z < grid.z; z += part(z, grid.z, most.z)) {
    for (unsigned y = 0; y < grid.y; y += part(y, grid.y, most.y)) {
      for (unsigned x = 0; x < grid.x; x += part(x, grid.x, most.x)) {
        std::ranges::copy(std::array{x, y, z, grid.x, grid.y, grid.z}, split.begin());
        dispatches.push_back(
            {kernel,
             {part(x, grid.x, most.x), part(y, grid.y, most.y), part(z, grid.z, most.z)},
             words,
             uses_of(described.pass, bound),
             true,
             x != 0 || y != 0 || z != 0});
      }
    }
  }
}

void Frame::draw(DrawingId drawing, DrawSize size, std::span<const ArgumentValue> arguments,
                 std::span<const ResourceId> bound) {
  const Drawing& described = plan_->drawings.at(drawing);
  Draw draw{drawing, size, pack(described.pass, arguments, 0), uses_of(described.pass, bound)};
  for (const std::optional<ResourceId> id : {described.indices, described.counts}) {
    if (id) draw.uses.push_back({*id});
  }
  (dispatches.empty() ? before : after).push_back(std::move(draw));
}

const Draw* Frame::draw_at(std::size_t index) const {
  if (index < before.size()) return &before[index];
  const std::size_t first_after = before.size() + dispatches.size();
  return index < first_after ? nullptr : &after.at(index - first_after);
}

std::size_t Frame::add_part(const Frame& whole, std::size_t index, std::size_t done,
                            std::size_t most) {
  if (const Draw* draw = whole.draw_at(index)) {
    Draw& part = (index < whole.before.size() ? before : after).emplace_back(*draw);
    const auto [vertices, instances] = draw->size;
    if (instances != 1 || plan_->drawings[draw->drawing].counts)
      return std::size_t{vertices} * instances;
    // A multiple of 6 holds whole lines and whole triangles.
    most = std::max<std::size_t>(most / 6, 1) * 6;
    part.first_vertex += static_cast<unsigned>(done);
    return part.size.vertices = static_cast<unsigned>(std::min(most, vertices - done));
  }
  const Dispatch& dispatch = whole.dispatches[index - whole.before.size()];
  const Kernel& kernel = plan_->kernels[dispatch.kernel];
  dispatches.push_back(kernel.body.empty() ? dispatch
                                           : next_blocks(dispatch, kernel.pass, done, most));
  return dispatches.back().grid.volume();
}

std::size_t argument_bytes(const Kernel& kernel) {
  return 4 * (kernel.pass.argument_words() + (kernel.body.empty() ? 0 : grid_arguments.size()));
}

}  // namespace app
