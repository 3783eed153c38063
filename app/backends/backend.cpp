#include "backends/backend.hpp"

#include <algorithm>

#include "backends/cuda/executor.hpp"

namespace app {

Array Backend::read(ResourceId id) {
  const Resource& resource = stage().plan().resources.at(id);
  Array array(resource.format.scalar, resource.array_shape());
  if (stage().placement().home(id) == Home::cuda) {
    executor()->read(id, array.bytes);
  } else {
    take_back();
    stage().read(id, array.bytes);
  }
  return array;
}

void Backend::write(ResourceId id, const Array& array) {
  const Resource& resource = stage().plan().resources.at(id);
  if (array.scalar != resource.format.scalar || array.bytes.size() != resource.bytes()) {
    throw std::logic_error("the data for '" + resource.name + "' has the wrong type or size");
  }
  if (stage().placement().home(id) == Home::cuda) {
    executor()->write(id, array.bytes);
  } else {
    take_back();
    stage().write(id, array.bytes);
  }
}

void Backend::finish() {
  // CUDA first: if a kernel faulted, graphics would wait for it in vain.
  if (executor() != nullptr) executor()->finish();
  stage().finish();
}

Footprint Backend::footprint(KernelId id) {
  return executor() != nullptr ? executor()->footprint(id) : Footprint{};
}

std::vector<Timing> Backend::take_timings() {
  std::vector<Timing> timings = stage().take_timings();
  if (executor() == nullptr) return timings;
  for (Timing& timing : timings) {
    const double away = std::exchange(timing.compute, executor()->take_compute_time());
    const double left = away - timing.compute - computed_ahead_;
    timing.hand_over = std::max(left, 0.0);
    computed_ahead_ = std::max(-left, 0.0);
  }
  return timings;
}

}  // namespace app
