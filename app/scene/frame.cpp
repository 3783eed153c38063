#include "scene/frame.hpp"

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
  std::byte* next = std::as_writable_bytes(std::span(words)).data();
  for (const ArgumentValue& value : values) {
    std::visit(
        [&](const auto& typed) {
          std::memcpy(next, &typed, sizeof typed);
          next += sizeof typed;
        },
        value);
  }
  return words;
}

}  // namespace

void Frame::dispatch(KernelId kernel, Size3 grid, std::span<const ArgumentValue> arguments) {
  if (!after.empty()) throw std::logic_error("a frame's dispatches must not be parted by a draw");
  const Kernel& described = plan_->kernels.at(kernel);
  const Size3 most = max_grid_;
  if (described.body.empty() && (grid.x > most.x || grid.y > most.y || grid.z > most.z)) {
    throw InputError(std::format("'{}' has a grid of {}x{}x{}, but the device's limit is {}x{}x{}",
                                 described.pass.label, grid.x, grid.y, grid.z, most.x, most.y,
                                 most.z));
  }
  ArgumentWords words = pack(described.pass, arguments, split_words);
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
             words});
      }
    }
  }
}

void Frame::draw(DrawingId drawing, unsigned vertices,
                 std::initializer_list<ArgumentValue> arguments) {
  (dispatches.empty() ? before : after)
      .push_back({drawing, vertices, pack(plan_->drawings.at(drawing).pass, arguments, 0)});
}

std::size_t argument_bytes(const Kernel& kernel) {
  return 4 * (kernel.pass.argument_words() + (kernel.body.empty() ? 0 : split_words));
}

}  // namespace app
