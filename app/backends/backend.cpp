#include "backends/backend.hpp"

#include <algorithm>

#include "backends/cuda/executor.hpp"

namespace app {

Array Backend::read(ResourceId id) {
  const Resource& resource = stage().plan().resources.at(id);
  Array array(resource.format.scalar, resource.array_shape());
  if (memory_for(id, Use::read) == Memory::cuda) {
    executor()->read(id, array.bytes);
  } else {
    take_back();
    stage().read(id, array.bytes);
  }
  require_in_bounds();
  return array;
}

void Backend::read_in_parts(ResourceId id, const Sink& sink) {
  if (memory_for(id, Use::read) == Memory::cuda) {
    executor()->read_in_parts(id, sink);
  } else {
    take_back();
    stage().read_in_parts(id, sink);
  }
  require_in_bounds();
}

void Backend::write(ResourceId id, const Array& array) {
  const Resource& resource = stage().plan().resources.at(id);
  if (array.scalar != resource.format.scalar || array.bytes.size() != resource.bytes()) {
    throw std::logic_error("the data for '" + resource.name + "' has the wrong type or size");
  }
  if (memory_for(id, Use::write) == Memory::cuda) {
    executor()->write(id, array.bytes);
  } else {
    take_back();
    stage().write(id, array.bytes);
  }
}

Memory Backend::memory_for(ResourceId id, Use /*use*/) {
  return stage().placement().home(id) == Home::cuda ? Memory::cuda : Memory::graphics;
}

void Backend::finish() {
  // CUDA first: if a kernel faulted, graphics would wait for it in vain.
  if (executor() != nullptr) executor()->finish();
  stage().finish();
  require_in_bounds();
}

std::optional<std::string> Backend::take_stray() {
  if (told_of_stray_) return std::nullopt;
  std::optional<std::string> stray = describe_violation(stage().plan(), bounds_reports());
  told_of_stray_ = stray.has_value();
  return stray;
}

void Backend::require_in_bounds() {
  if (stage().options().outlives_strays) return;
  if (const std::optional<std::string> stray = take_stray()) throw std::runtime_error(*stray);
}

std::span<BoundsViolation> Backend::bounds_reports() {
  return executor() != nullptr ? executor()->bounds_reports() : std::span<BoundsViolation>();
}

Footprint Backend::footprint(KernelId id) {
  return executor() != nullptr ? executor()->footprint(id) : Footprint{};
}

std::vector<Timing> Backend::take_timings() {
  std::vector<Timing> timings;
  for (auto [part, position] : stage().take_timings()) {
    if (executor() != nullptr) {
      const double away = std::exchange(part.compute, executor()->take_compute_time());
      part.hand_over = take_hand_over_time(away - part.compute);
    }
    if (position.first) frame_so_far_ = {};
    frame_so_far_.compute += part.compute;
    frame_so_far_.hand_over += part.hand_over;
    frame_so_far_.drawing += part.drawing;
    if (position.last) timings.push_back(frame_so_far_);
  }
  return timings;
}

double Backend::take_hand_over_time(double beyond_compute) {
  const double left = beyond_compute - computed_ahead_;
  computed_ahead_ = std::max(-left, 0.0);
  return std::max(left, 0.0);
}

}  // namespace app
