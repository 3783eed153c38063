#include "plan/locations.hpp"

#include <algorithm>

namespace app {

ResourceLocations::ResourceLocations(const Plan& plan, MemorySide kernels, unsigned wanted_slots)
    : accessors_(accessors_of(plan)), slots_(wanted_slots) {
  for (ResourceId id = 0; id < accessors_.size(); ++id) {
    const Accessors& accessors = accessors_[id];
    const bool in_cuda = kernels == MemorySide::cuda && accessors.compute();
    locations_.push_back(!in_cuda             ? Location::graphics
                         : accessors.shared() ? Location::shared
                                              : Location::cuda);
    if (locations_.back() != Location::shared) continue;
    shared_.push_back(id);
    if (accessors.drawn_to || plan.resources[id].persists()) slots_ = 1;
  }
}

bool Hazards::conflicts(std::span<const ResourceUse> uses) const {
  return std::ranges::any_of(uses, [&](ResourceUse binding) {
    const Touch earlier = since_barrier_[binding.resource];
    return earlier == Touch::written || (earlier == Touch::read && binding.use != Use::read);
  });
}

void Hazards::note(std::span<const ResourceUse> uses, Barrier barrier) {
  if (barrier != Barrier::none) {
    std::ranges::fill(since_barrier_, Touch::none);
    drawn_since_barrier_ = false;
    last_barrier_left_draws_out_ = barrier == Barrier::between_kernels;
  }
  for (const ResourceUse binding : uses) {
    since_barrier_[binding.resource] = binding.use == Use::read ? Touch::read : Touch::written;
  }
}

Barrier Hazards::barrier_before(const Dispatch& dispatch) {
  const Barrier needed = drawn_since_barrier_ ? Barrier::full : Barrier::between_kernels;
  const Barrier barrier = conflicts(dispatch.uses) ? needed : Barrier::none;
  note(dispatch.uses, barrier);
  return barrier;
}

Barrier Hazards::barrier_before(const Draw& draw, ResourceId target) {
  const bool needed =
      last_barrier_left_draws_out_ || conflicts(draw.uses) || since_barrier_[target] != Touch::none;
  const Barrier barrier = needed ? Barrier::full : Barrier::none;
  note(draw.uses, barrier);
  since_barrier_[target] = Touch::written;
  drawn_since_barrier_ = true;
  return barrier;
}

}  // namespace app
