#include "engine/instruments.hpp"

#include <algorithm>

namespace app {
namespace {

bool can_trace(const Kernel& kernel, ResourceId image) {
  const auto stores = [&](const Binding& binding) {
    return binding.can_bind(image) && binding.use != Use::read;
  };
  return !kernel.body.empty() && std::ranges::any_of(kernel.pass.bindings, stores);
}

void trace(ResourceId image, const DeviceTraits& device, Plan& plan) {
  const Extent size = plan.resources[image].extent();
  const ResourceId records =
      plan.add(Resource{trace_name, Kind::buffer, {Scalar::u32, 4}, {size.height, size.width}});
  for (Kernel& kernel : plan.kernels) {
    if (!can_trace(kernel, image)) continue;
    kernel.pass.bindings.push_back({trace_name, records, Use::write});
    kernel.pass.constants.insert(kernel.pass.constants.end(), {{"TANDEM_TRACE_WIDTH", size.width},
                                                               {"TANDEM_TRACE_HEIGHT", size.height},
                                                               {"TANDEM_SMS", device.sm_count}});
  }
}

}  // namespace

std::any attach(const Instruments& instruments, const DeviceTraits& device, Plan& plan) {
  for (Kernel& kernel : plan.kernels) {
    const auto block = instruments.blocks.find(kernel.pass.label);
    if (block != instruments.blocks.end() && kernel.free_axes != 0) kernel.block = block->second;
  }
  if (std::ranges::count(traceable_images(plan), instruments.traced_image) != 0) {
    const auto image = std::ranges::find(plan.resources, instruments.traced_image, &Resource::name);
    trace(static_cast<ResourceId>(image - plan.resources.begin()), device, plan);
  }
  return instruments.extension ? (*instruments.extension)(device, plan) : std::any();
}

std::vector<std::string> traceable_images(const Plan& plan) {
  std::vector<std::string> names;
  for (ResourceId id = 0; id < plan.resources.size(); ++id) {
    const auto writes = [&](const Kernel& kernel) { return can_trace(kernel, id); };
    // Later images lie nearer to the picture.
    const bool flat = plan.resources[id].kind == Kind::image && !plan.resources[id].is_volume();
    if (flat && std::ranges::any_of(plan.kernels, writes))
      names.insert(names.begin(), plan.resources[id].name);
  }
  std::ranges::stable_partition(
      names, [&](const std::string& name) { return name == plan.resources[plan.display].name; });
  return names;
}

}  // namespace app
