#include "backends/loop_probe.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <mutex>

#include "support/errors.hpp"

namespace app {
namespace {

constexpr unsigned iterations = 200'000;

double count_iterations(const BackendInfo& backend_info, Devices& devices) {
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
  return backend->read(counted).at(0);
}

}  // namespace

void require_whole_loops(const BackendInfo& backend_info, Devices& devices,
                         const DeviceTraits& device) {
  if (device.device_class != DeviceClass::software) return;
  if (devices.was_lost(backend_info.name)) return;
  static std::mutex mutex;
  static std::map<std::string, double> counts;
  const std::scoped_lock lock(mutex);
  double& count = counts[backend_info.name + device.driver];
  if (count == 0) count = count_iterations(backend_info, devices);
  if (count == iterations) return;
  throw Unavailable(
      std::format("the driver ({}) stops loops after {} iterations, which gives wrong results; use "
                  "a newer Mesa",
                  device.driver, count));
}

}  // namespace app
