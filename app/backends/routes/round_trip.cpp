#include "backends/routes/routes.hpp"
#include "support/errors.hpp"

namespace app {

void prove_round_trip(const Route& route, Devices& devices) {
  constexpr unsigned count = 64;
  Plan plan;
  const ResourceId numbers =
      plan.add(Resource{"numbers", Kind::buffer, r32f, {count}, Role::state});
  plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {1, count}, Role::state});
  const KernelId kernel =
      plan.add(Kernel{.pass = {.label = "round_trip",
                               .bindings = {{"numbers", numbers, Use::read_write},
                                            {"picture", plan.display, Use::read_write}},
                               .arguments = {{"offset"}}},
                      .body = "kernels/probes/round_trip.kernel",
                      .block = {count / 2}});
  const std::unique_ptr<Backend> backend = route.create(devices, plan, {});
  Array first(Scalar::f32, {count});
  for (unsigned i = 0; i < count; ++i) first.set(i, i);
  backend->write(numbers, first);

  // The second dispatch must see the first one's writes: i + 3, then twice that, plus 5.
  Frame frame(plan, {2, 1, 1});
  frame.dispatch(kernel, {2}, {3.0F});
  frame.dispatch(kernel, {2}, {5.0F});
  backend->run(frame);
  const Array buffer = backend->read(numbers);
  const Array picture = backend->read(plan.display);
  for (std::size_t i = 0; i < count; ++i) {
    const double expected = 2 * (first.at(i) + 3) + 5;
    if (buffer.at(i) != expected || picture.at(4 * i) != expected)
      throw Unavailable("a small test kernel gave wrong results");
  }
}

}  // namespace app
