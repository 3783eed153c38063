
#include <format>

#include "backends/registry.hpp"
#include "support/errors.hpp"

namespace app {

void require_whole_loops(const BackendInfo& backend_info, Devices& devices) {
  constexpr unsigned iterations = 200'000;
  const DeviceTraits device = backend_info.open(devices);
  if (device.device_class != DeviceClass::software) return;
  Plan plan;
  const ResourceId counted =
      plan.add(Resource{"counted", Kind::buffer, {Scalar::u32, 2}, {1}, Role::state});
  plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {1, 1}, Role::output});
  const KernelId kernel =
      plan.add(Kernel{.pass = {.label = "long_loop",
                               .bindings = {{"counted", counted, Use::write}},
                               .arguments = {{"iterations", ArgumentType::u32}}},
                      .body = "kernels/probes/long_loop.kernel"});
  const std::unique_ptr<Backend> backend = backend_info.create(devices, plan, {});
  Frame frame(plan, {});
  frame.dispatch(kernel, {}, {iterations});
  backend->run(frame);
  const double count = backend->read(counted).at(0);
  if (count == iterations) return;
  throw Unavailable(
      std::format("the driver ({}) stops loops after {} iterations, which gives wrong results; use "
                  "a newer Mesa",
                  device.driver, count));
}

}  // namespace app
