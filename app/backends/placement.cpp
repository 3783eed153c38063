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
    const Role role = plan.resources[id].role;
    if (traffic.drawn_to || role == Role::state || role == Role::constant) slots_ = 1;
  }
}

bool Hazards::conflicts(const Pass& pass) const {
  return std::ranges::any_of(pass.bindings, [&](const Binding& binding) {
    const Touch earlier = since_barrier_[binding.resource];
    return earlier == Touch::written || (earlier == Touch::read && binding.use != Use::read);
  });
}

void Hazards::note(const Pass& pass, Barrier barrier) {
  if (barrier != Barrier::none) {
    std::ranges::fill(since_barrier_, Touch::none);
    drawn_since_barrier_ = false;
    last_barrier_left_draws_out_ = barrier == Barrier::between_kernels;
  }
  for (const Binding& binding : pass.bindings) {
    since_barrier_[binding.resource] = binding.use == Use::read ? Touch::read : Touch::written;
  }
}

Barrier Hazards::barrier_before(const Kernel& kernel) {
  const Barrier needed = drawn_since_barrier_ ? Barrier::full : Barrier::between_kernels;
  const Barrier barrier = conflicts(kernel.pass) ? needed : Barrier::none;
  note(kernel.pass, barrier);
  return barrier;
}

Barrier Hazards::barrier_before(const Drawing& drawing) {
  const bool needed = last_barrier_left_draws_out_ || conflicts(drawing.pass) ||
                      since_barrier_[drawing.target] != Touch::none;
  const Barrier barrier = needed ? Barrier::full : Barrier::none;
  note(drawing.pass, barrier);
  since_barrier_[drawing.target] = Touch::written;
  drawn_since_barrier_ = true;
  return barrier;
}

}  // namespace app
