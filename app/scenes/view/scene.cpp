#include "scenes/view/scene.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "data/number_text.hpp"

namespace app::view {
namespace {

using draws::Number;
using enum ViewKind;

Parameter choice(std::string name, std::string help, std::vector<std::string> choices) {
  return {.name = std::move(name),
          .help = std::move(help),
          .values = Values::choice,
          .max = static_cast<double>(choices.size() - 1),
          .choices = std::move(choices)};
}

Parameter factor(std::string name, std::string help, double reach) {
  return {.name = std::move(name),
          .help = std::move(help),
          .initial = 1,
          .min = 1 / reach,
          .max = reach,
          .logarithmic = true};
}

/// Returns a parameter in the data's units, whose slider reaches somewhat beyond their range.
Parameter value(std::string name, std::string help, Range range, double initial) {
  const double span =
      range.high > range.low ? range.high - range.low : std::max(std::abs(range.low), 1.0);
  return {.name = std::move(name),
          .help = std::move(help),
          .initial = initial,
          .min = range.low - span / 2,
          .max = range.high + span / 2};
}

Range range_of(const std::vector<Subject>& subjects, std::optional<ViewKind> only = {}) {
  std::optional<Range> all;
  for (const Subject& subject : subjects) {
    if (!subject.range || (only && subject.reading.kind != only)) continue;
    const Range earlier = all.value_or(*subject.range);
    all = {std::min(earlier.low, subject.range->low), std::max(earlier.high, subject.range->high)};
  }
  return all.value_or(Range{});
}

}  // namespace

bool has_color_map(const Subject& subject) {
  if (subject.colors) return subject.colors->shape.back() == 1;
  return subject.reading.kind == volume ||
         (subject.reading.kind == image && subject.reading.channels < 3);
}

bool has_range(const Subject& subject) {
  return has_color_map(subject) || subject.reading.kind == image || subject.reading.kind == plot;
}

std::vector<Parameter> parameters_for(const std::vector<Subject>& subjects) {
  const auto any = [&](ViewKind kind) {
    return std::ranges::any_of(subjects,
                               [&](const Subject& each) { return each.reading.kind == kind; });
  };
  const Range range = range_of(subjects);
  const bool shares_colors =
      std::ranges::none_of(subjects, [](const Subject& each) { return each.scale.has_value(); });
  std::vector<Parameter> table;
  if (shares_colors && std::ranges::any_of(subjects, has_color_map))
    table.push_back(
        choice("color_map", "The colors that stand for values", draws::color_map_names()));
  if (const auto ranges = std::ranges::count_if(subjects, has_range);
      shares_colors && ranges != 0) {
    table.push_back({.name = "log", .help = "Uses a logarithmic scale", .values = Values::boolean});
    table.push_back(value("min",
                          "The low end of the scale; until it is moved, each view has its own",
                          range, range.low));
    table.push_back(value("max",
                          "The high end of the scale; until it is moved, each view has its own",
                          range, range.high));
    if (ranges > 1)
      table.push_back({.name = "same_range",
                       .help = "Gives all views the range from min to max",
                       .values = Values::boolean});
  }
  if (any(points) || any(mesh))
    table.push_back({.name = "z_up",
                     .help = "The z axis points up, as in most scans, rather than the y axis",
                     .values = Values::boolean});
  if (any(points)) {
    table.push_back(factor("point_size", "Multiplies the radius of points", 20));
    table.push_back({.name = "glow",
                     .help = "Points add light, which shows their density",
                     .values = Values::boolean,
                     .effect = Effect::replan});
    table.push_back(factor("brightness", "Multiplies the light of glowing points", 100));
  }
  if (any(volume)) {
    table.push_back(
        choice("mode", "How volumes are drawn", {"composite", "maximum", "isosurface", "slices"}));
    table.push_back(factor("density", "Multiplies the opacity of a composited volume", 100));
    const Range voxels = range_of(subjects, volume);
    if (shares_colors) {
      table.push_back(
          value("level", "The value at the isosurface", voxels, (voxels.low + voxels.high) / 2));
    }
    for (const std::string axis : {"x", "y", "z"}) {
      table.push_back(
          {.name = "slice_" + axis,
           .help = "Where a volume is sliced along " + axis + "; below 0, that slice is hidden",
           .initial = 0.5,
           .min = -0.05,
           .max = 1});
    }
  }
  std::size_t images = 0;
  for (const Subject& subject : subjects) {
    if (subject.reading.kind == image && subject.reading.shape.size() == 3)
      images = std::max(images, subject.reading.shape.front());
  }
  if (images > 1) {
    table.push_back({.name = "single",
                     .help = "Shows one image of a grid",
                     .values = Values::boolean,
                     .effect = Effect::replan});
    table.push_back({.name = "slice",
                     .help = "The image that is shown alone",
                     .values = Values::integer,
                     .max = static_cast<double>(images - 1)});
  }
  return table;
}

namespace {

/// Turns subjects into draws that follow the parameters.
class ViewBuilder {
 public:
  ViewBuilder(Plan& plan, const Parameters& parameters, Role role)
      : plan_(plan), parameters_(parameters), role_(role) {}

  draws::View view_of(const Subject& subject) {
    const bool has_up = subject.reading.kind != volume && subject.reading.channels >= 3;
    return {.items = {item_of(subject)},
            .title = subject.title,
            .z_up = has_up ? follow("z_up") : Number()};
  }

  std::vector<draws::View> views_of(const std::vector<Subject>& subjects) {
    std::vector<draws::View> views;
    views.reserve(subjects.size());
    for (const Subject& subject : subjects) views.push_back(view_of(subject));
    if (views.empty()) views.emplace_back();
    return views;
  }

 private:
  [[nodiscard]] const Parameter* find(std::string_view name) const {
    const auto found = std::ranges::find(parameters_.table(), name, &Parameter::name);
    return found == parameters_.table().end() ? nullptr : &*found;
  }

  [[nodiscard]] Number follow(const std::string& name) const {
    if (find(name) == nullptr) return {};
    return Number::Function([name](const FrameInput& input) { return input.parameters[name]; });
  }

  /// Returns a number that is `otherwise` for as long as the parameter has its default.
  [[nodiscard]] Number follow_once_moved(const std::string& name, double otherwise = NAN) const {
    if (find(name) == nullptr) return {};
    const bool may_share = find("same_range") != nullptr && (name == "min" || name == "max");
    return Number::Function([=, initial = find(name)->initial](const FrameInput& input) {
      const double value = input.parameters[name];
      return value != initial || (may_share && input.parameters["same_range"] != 0) ? value
                                                                                    : otherwise;
    });
  }

  draws::Values add(const Buffer& buffer, ArrayShape shape, std::size_t channels) {
    const ResourceId id = plan_.add(Resource{
        buffer.name, Kind::buffer, {buffer.scalar, 1}, {element_count(buffer.shape)}, role_});
    return {id, std::move(shape), static_cast<unsigned>(channels)};
  }

  std::optional<draws::Values> add_rows(const std::optional<Buffer>& buffer) {
    if (!buffer) return std::nullopt;
    return add(*buffer, {buffer->shape.front()}, buffer->shape.back());
  }

  draws::Item item_of(const Subject& subject) {
    const Reading& reading = subject.reading;
    draws::Values values = add(subject.values, reading.shape, reading.channels);
    values.planar = reading.planar;
    const bool fixed = subject.is_picture && subject.values.scalar != Scalar::u8;
    const draws::ColorScale scale = subject.scale.value_or(
        draws::ColorScale{follow("color_map"), follow_once_moved("min", fixed ? 0 : NAN),
                          follow_once_moved("max", fixed ? 1 : NAN), follow("log")});
    if (reading.kind == plot) return draws::Plot{values, scale, subject.x_range};
    if (reading.kind == image) {
      const bool single =
          reading.shape.size() == 3 && find("single") != nullptr && parameters_["single"] != 0;
      return draws::Field{values, scale, single ? follow("slice") : Number()};
    }
    if (reading.kind == volume) {
      return draws::Volume{.values = values,
                           .scale = scale,
                           .mode = follow("mode"),
                           .density = follow("density"),
                           .level = subject.scale ? subject.level : follow_once_moved("level"),
                           .slices = {follow("slice_x"), follow("slice_y"), follow("slice_z")}};
    }
    values.stride = values.channels;
    values.channels = std::min(values.channels, 3U);
    const draws::Coloring coloring{add_rows(subject.colors), scale};
    if (reading.kind == points) {
      return draws::Points{.positions = values,
                           .coloring = coloring,
                           .size = follow("point_size"),
                           .glow = parameters_["glow"] != 0,
                           .brightness = follow("brightness")};
    }
    draws::Mesh drawn{
        .positions = values, .normals = add_rows(subject.normals), .coloring = coloring};
    if (const std::optional<Buffer>& indices = subject.indices) {
      drawn.indices = add(*indices, {element_count(indices->shape)}, 1);
      if (indices->shape.back() == 2) drawn.primitive = Primitive::lines;
    }
    return drawn;
  }

  Plan& plan_;
  const Parameters& parameters_;
  Role role_;
};

}  // namespace

draws::View add_view(Plan& plan, const Parameters& parameters, const Subject& subject, Role role) {
  return ViewBuilder(plan, parameters, role).view_of(subject);
}

Scene make_scene(std::vector<Subject> subjects, Role role) {
  Scene scene{
      .name = "view", .summary = "Arrays side by side", .parameters = parameters_for(subjects)};
  Plan unused;
  const Parameters defaults(scene.parameters, DeviceClass::discrete);
  scene.camera = draws::first_camera(ViewBuilder(unused, defaults, role).views_of(subjects));
  scene.mouse_help =
      scene.camera->flat
          ? "Drag to pan, scroll to zoom, and double-click to see it all."
          : "Drag to orbit, right-drag to pan, scroll to zoom, and double-click to see it all.";
  scene.fit = [](std::string_view, const Array&, Parameters&) {};
  scene.plan = [role, subjects = std::move(subjects)](const Setup& setup) {
    Plan plan;
    const std::vector<draws::View> views =
        ViewBuilder(plan, setup.parameters, role).views_of(subjects);
    draws::Picture picture = draws::add_picture(plan, setup.device, setup.viewport, views);
    plan.display = picture.image;
    plan.record = std::move(picture.record);
    return plan;
  };
  return scene;
}

void widen_range(Scene& scene, double value) {
  for (Parameter& parameter : scene.parameters) {
    if ((parameter.name != "min" && parameter.name != "max") || !(std::abs(value) < 1e37)) continue;
    parameter.min = std::min(parameter.min, value);
    parameter.max = std::max(parameter.max, value);
  }
}

std::vector<Setting> parse_settings(Scene& scene, const std::vector<std::string>& texts) {
  std::vector<Setting> settings;
  for (const std::string& text : texts) {
    if (text.starts_with("min=") || text.starts_with("max="))
      widen_range(scene, parse_number(text.substr(text.find('=') + 1)).value_or(NAN));
    settings.push_back(parse_setting(text, scene.parameters));
  }
  return settings;
}

}  // namespace app::view
