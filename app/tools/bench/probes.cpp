#include "tools/bench/probes.hpp"

#include <format>

namespace app {
namespace {

constexpr unsigned threads = 256;

const Parameter bytes{.name = "bytes",
                      .values = Values::power_of_two,
                      .effect = Effect::restart,
                      .initial = 256 << 20,
                      .min = 4096,
                      .max = 1 << 30,
                      .initial_integrated = 64 << 20,
                      .initial_software = 16 << 20};

Plan plan_hand_over(const Setup& setup) {
  Plan plan = plan_with_display();
  const unsigned buffers = setup.parameters.count("buffers");
  Pass read{.label = "draw_points", .constants = {{"BUFFERS", buffers}}};
  for (unsigned i = 0; i < buffers; ++i) {
    const std::string name = std::format("points{}", i);
    const ResourceId id =
        plan.add(Resource{.name = name, .shape = {setup.parameters.count("bytes") / 16}});
    plan.add(Kernel{.pass = {.label = "write_points", .bindings = {{"points", id, Use::write}}},
                    .body = "kernels/probes/hand_over.kernel",
                    .block = {threads}});
    read.bindings.push_back({name, id});
  }

  const DrawingId drawing =
      plan.add(Drawing{read, Primitive::points, "shaders/probes/hand_over.vert",
                       "shaders/probes/hand_over.frag", plan.display, true, Blend::add});
  plan.record = [=](const FrameInput&, Frame& frame) {
    for (KernelId kernel = 0; kernel < buffers; ++kernel) frame.dispatch(kernel, {});
    frame.draw(drawing, threads);
  };
  return plan;
}

Plan plan_picture(const Setup& setup) {
  const Extent size = setup.viewport;
  Plan plan;
  const ResourceId picture =
      plan.add(Resource{"picture", Kind::image, rgba8, {size.height, size.width}});
  plan.display = plan.add(Resource{"screen", Kind::image, rgba8, {size.height, size.width}});
  const KernelId kernel = plan.add(
      Kernel{.pass = {.label = "write_picture",
                      .bindings = {{"picture", picture, Use::write}},
                      .arguments = {{"width", ArgumentType::i32}, {"height", ArgumentType::i32}}},
             .body = "kernels/probes/picture.kernel",
             .block = {32, 8}});
  const DrawingId drawing =
      plan.add(Drawing{.pass = {.label = "show_picture", .bindings = {{"picture", picture}}},
                       .vertex = "shaders/fluid/stretch.vert",
                       .fragment = "shaders/fluid/stretch.frag",
                       .target = plan.display});
  plan.record = [=](const FrameInput&, Frame& frame) {
    frame.cover(kernel, {size.width, size.height},
                {static_cast<int>(size.width), static_cast<int>(size.height)});
    frame.draw(drawing, 3);
  };
  return plan;
}

Plan plan_copy(const Setup& setup) {
  Plan plan = plan_with_display();
  const unsigned elements = setup.parameters.count("bytes") / 16;
  const ResourceId from = plan.add(ramp("from", rgba32f, elements));
  const ResourceId to = plan.add(Resource{.name = "to", .shape = {elements}});
  const KernelId kernel = plan.add(
      Kernel{.pass = {.label = "copy", .bindings = {{"from", from}, {"to", to, Use::write}}},
             .body = "kernels/probes/copy.kernel",
             .block = {threads},
             .workload = true});
  plan.record = [=](const FrameInput&, Frame& frame) {
    frame.dispatch(kernel, {elements / threads});
  };
  return plan;
}

}  // namespace

Plan plan_with_display() {
  Plan plan;
  plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {64, 64}, Role::output});
  return plan;
}

Resource ramp(const std::string& name, ElementFormat format, std::size_t elements) {
  Resource resource{name, Kind::buffer, format, {elements}, Role::constant};
  resource.initial = [shape = resource.array_shape()] {
    Array array(Scalar::f32, shape);
    for (float next = 0; float& value : array.as<float>())
      value = next = next < 1e6F ? next + 1.37F : 0;
    return array;
  };
  return resource;
}

const Scene hand_over_probe{.name = "hand-over",
                            .parameters = {bytes,
                                           {.name = "buffers",
                                            .values = Values::power_of_two,
                                            .effect = Effect::restart,
                                            .initial = 1,
                                            .min = 1,
                                            .max = 8}},
                            .plan = plan_hand_over};

const Scene picture_probe{.name = "picture", .plan = plan_picture};

const Scene copy_probe{.name = "copy", .parameters = {bytes}, .plan = plan_copy};

}  // namespace app
