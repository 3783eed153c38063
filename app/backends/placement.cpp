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

bool Hazards::note(const std::vector<Binding>& bindings, const ResourceId* target) {
  const auto touch_of = [](const Binding& binding) {
    return binding.use == Use::read ? Touch::read : Touch::written;
  };
  const auto conflicts = [&](ResourceId id, Touch touch) {
    return since_barrier_[id] != Touch::none &&
           std::max(since_barrier_[id], touch) == Touch::written;
  };
  const bool barrier = (target != nullptr && conflicts(*target, Touch::written)) ||
                       std::ranges::any_of(bindings, [&](const Binding& binding) {
                         return conflicts(binding.resource, touch_of(binding));
                       });
  if (barrier) std::ranges::fill(since_barrier_, Touch::none);
  for (const Binding& binding : bindings) since_barrier_[binding.resource] = touch_of(binding);
  if (target != nullptr) since_barrier_[*target] = Touch::written;
  return barrier;
}

}  // namespace app
