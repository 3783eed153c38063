#include "backends/registry.hpp"
#include "support/errors.hpp"

namespace app {

void prove_round_trip(const BackendInfo& backend_info, Devices& devices) {
  constexpr unsigned side = 8;
  constexpr unsigned count = side * side;
  Plan plan;
  const ResourceId numbers =
      plan.add(Resource{"numbers", Kind::buffer, r32f, {count}, Role::state});
  const ResourceId drawn = plan.add(Resource{"drawn", Kind::image, rgba8, {side, side}});
  const ResourceId computed = plan.add(Resource{"computed", Kind::image, rgba8, {side, side}});
  plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {side, side}, Role::output});
  const auto add_drawing = [&](std::vector<Binding> bindings, ResourceId target) {
    return plan.add(Drawing{{"round_trip_draw",
                             {{"SIDE", side}, {"LAST", target == plan.display}},
                             std::move(bindings)},
                            Primitive::triangles,
                            "shaders/probes/round_trip.vert",
                            "shaders/probes/round_trip.frag",
                            target});
  };
  const DrawingId first = add_drawing({{"numbers", numbers}}, drawn);
  const DrawingId last = add_drawing({{"numbers", numbers}, {"computed", computed}}, plan.display);
  const KernelId kernel =
      plan.add(Kernel{.pass = {.label = "round_trip",
                               .constants = {{"SIDE", side}},
                               .bindings = {{"numbers", numbers, Use::read_write},
                                            {"drawn", drawn},
                                            {"computed", computed, Use::write}},
                               .arguments = {{"offset", ArgumentType::i32}}},
                      .body = "kernels/probes/round_trip.kernel",
                      .block = {side, side / 2}});
  const std::unique_ptr<Backend> backend = backend_info.create(devices, plan, {});
  Array start(Scalar::f32, {count});
  for (unsigned i = 0; i < count; ++i) start.set(i, i);
  backend->write(numbers, start);

  // Each pass needs the writes of the one before it, also from one frame to the next. A frame
  // turns n into n + (n + 3) + (n + 5).
  Frame frame(plan, {1, 2, 1});
  frame.draw(first, 3);
  frame.dispatch(kernel, {1, 2}, {3});
  frame.dispatch(kernel, {1, 2}, {5});
  frame.draw(last, 3);
  backend->run(frame);
  backend->run(frame);
  backend->finish();
  const Array picture = backend->read(plan.display);
  for (std::size_t i = 0; i < count; ++i) {
    const auto expected = static_cast<double>((3 * (3 * i + 8) + 8) % 256);
    if (picture.at(4 * i) != expected || picture.at(4 * i + 1) != expected)
      throw Unavailable("a small test picture came back wrong");
  }
}

}  // namespace app
