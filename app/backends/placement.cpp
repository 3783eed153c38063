#include "backends/placement.hpp"

#include <algorithm>

namespace app {

Placement::Placement(const Plan& plan, Memory kernels, unsigned wanted_slots)
    : traffic_(traffic_of(plan)), slots_(wanted_slots) {
  for (ResourceId id = 0; id < traffic_.size(); ++id) {
    const Traffic& traffic = traffic_[id];
    const bool in_cuda = kernels == Memory::cuda && traffic.compute();
    homes_.push_back(!in_cuda ? Home::graphics : traffic.shared() ? Home::shared : Home::cuda);
    if (homes_.back() != Home::shared) continue;
    shared_.push_back(id);
    if (traffic.drawn_to || plan.resources[id].persists()) slots_ = 1;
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
