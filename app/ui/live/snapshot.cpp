#include "ui/live/snapshot.hpp"

#include <cmath>

#include "scenes/draws/canvas.hpp"
#include "support/errors.hpp"
#include "ui/live/feed.hpp"

namespace app::ui {
namespace {

void copy_alpha(const Array& values, const view::Reading& reading, Array& pixels) {
  const std::size_t count = element_count(reading.shape);
  const double scale = values.scalar == Scalar::u8 ? 1 : 255;
  for (std::size_t i = 0; i < count; ++i) {
    const double alpha = scale * values.at(reading.planar ? 3 * count + i : 4 * i + 3);
    pixels.set(4 * i + 3, alpha > 0 ? std::round(std::min(alpha, 255.0)) : 0);
  }
}

/// The image gets a plan of its own, so that the window's picture stays as it is.
Array draw_image(const ToolContext& bench, const live::View& view, const view::Reading& reading) {
  Simulation& running = bench.simulation;
  const auto input_of = [&](const Simulation& simulation) {
    const auto id = live::find_resource(simulation.plan(), view.buffer_name(0));
    if (!id) throw std::logic_error("the plan lacks the array of '" + view.name + "'");
    return *id;
  };
  const Array values = running.backend().read(input_of(running));
  const Scene scene = live::image_scene(view);
  Simulation alone(bench.devices, {&scene,
                                   running.configuration().backend_info,
                                   Parameters(scene.parameters, running.device().device_class),
                                   {static_cast<unsigned>(reading.shape[1]),
                                    static_cast<unsigned>(reading.shape[0])}});
  write_input(alone, input_of(alone), values.bytes);
  alone.redraw();
  Array pixels = alone.read_picture();
  if (reading.channels == 4 && !view.is_picture()) copy_alpha(values, reading, pixels);
  return pixels;
}

Array crop(const Array& picture, const draws::Rect& rect) {
  const Size3 size = rect.threads();
  if (size.volume() == 0) throw InputError("the window is too small to show this view");
  Array part(Scalar::u8, {size.y, size.x, 4});
  for (std::size_t y = 0; y < size.y; ++y) {
    const std::size_t first = (y + rect.top) * picture.shape[1] + rect.left;
    std::ranges::copy(picture.as<std::uint32_t>().subspan(first, size.x),
                      &part.as<std::uint32_t>()[y * size.x]);
  }
  return part;
}

}  // namespace

Array take_snapshot(const ToolContext& bench, const std::vector<live::View>& job_views,
                    std::size_t index) {
  const live::View& view = job_views.at(index);
  if (!view.problem.empty()) throw InputError(view.problem);
  const std::optional<view::Subject> subject = view.subject();
  if (subject && subject->reading.kind == view::ViewKind::image &&
      subject->reading.shape.size() == 2)
    return draw_image(bench, view, subject->reading);
  Simulation& simulation = bench.simulation;
  simulation.redraw();
  return crop(simulation.read_picture(), draws::tile_at(simulation.configuration().viewport,
                                                        live::first_camera(job_views.size()).tiles,
                                                        static_cast<unsigned>(index)));
}

}  // namespace app::ui
