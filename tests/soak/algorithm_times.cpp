// algorithm_times [BACKEND]...
// Times scan, sort and reduce on the GPU, each just after a kernel has written random input.

#include <format>
#include <iostream>

#include "backends/registry.hpp"
#include "engine/measure.hpp"
#include "plan/algorithms.hpp"

namespace app {
namespace {

using Add = std::function<Algorithm(Plan&, const DeviceTraits&, ResourceId, ResourceId)>;

double microseconds(const BackendInfo& backend_info, Devices& devices, unsigned length,
                    const Add& add) {
  const DeviceTraits device = open_backend(backend_info, devices);
  Plan plan;
  plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {1, 1}, Role::output});
  const ResourceId a = plan.add(Resource{"a", Kind::buffer, {Scalar::u32, 1}, {length}});
  const ResourceId b = plan.add(Resource{"b", Kind::buffer, {Scalar::u32, 1}, {length}});
  plan.sources["fill"] = R"(KERNEL {
    uint i = global_index().x, x = i * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
    if (i < count) { a[i] = (x >> 22u) ^ x; b[i] = i; }
  })";
  const KernelId fill = plan.add(Kernel{.pass = {"fill",
                                                 {},
                                                 {{"a", a, Use::write}, {"b", b, Use::write}},
                                                 {{"count", ArgumentType::u32}}},
                                        .body = "fill",
                                        .block = {256}});
  const Algorithm algorithm = add(plan, device, a, b);
  const auto backend = backend_info.create(devices, plan, {.timed = true, .trusted = true});
  Frame frame(plan, device.max_grid);
  frame.cover(fill, {length}, {length});
  for (Dispatch& dispatch : frame.dispatches) dispatch.timed = false;
  algorithm.record(frame);
  for (int i = 0; i < 30; ++i) backend->run(frame);
  backend->finish();
  std::vector<double> times;
  for (const Timing& timing : backend->take_timings()) times.push_back(1e3 * timing.compute);
  return quantile(times, 0.5);
}

void run(std::span<char*> names) {
  const std::vector<std::pair<std::string, Add>> algorithms{
      {"sort", [](Plan& plan, const DeviceTraits& device, ResourceId a,
                  ResourceId b) { return add_sort(plan, device, "sort", a, b); }},
      {"scan", [](Plan& plan, const DeviceTraits& device, ResourceId a,
                  ResourceId b) { return add_scan(plan, device, "scan", a, b); }},
      {"reduce", [](Plan& plan, const DeviceTraits& device, ResourceId a, ResourceId b) {
         return add_reduce(plan, device, "reduce", a, b, ReduceOp::sum);
       }}};
  Devices devices({});
  for (const BackendInfo& backend_info : known_backends()) {
    if (!names.empty() && std::ranges::count(names, backend_info.name) == 0) continue;
    if (obstacle_to(backend_info, devices)) continue;
    for (const auto& [name, add] : algorithms) {
      std::cout << std::format("{:15} {:7}", backend_info.name, name);
      for (const unsigned length : {1000U, 1U << 20U, 5000011U, 1U << 24U, 1U << 27U})
        std::cout << std::format(" {}: {:.1f} us", length,
                                 microseconds(backend_info, devices, length, add));
      std::cout << '\n';
    }
  }
}

}  // namespace
}  // namespace app

int main(int count, char** words) try {
  app::run({words + 1, words + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
