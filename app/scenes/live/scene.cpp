#include "scenes/live/scene.hpp"

#include <algorithm>
#include <cmath>

#include "scenes/draws/values.hpp"
#include "scenes/live/picture.hpp"

namespace app::live {
namespace {

using draws::Number;

/// Is a plan's `record`. The passes can be replaced while the plan runs.
struct Recorder {
  std::shared_ptr<Passes> passes;

  void operator()(const FrameInput& input, Frame& frame) const {
    passes->picture.record(input, frame);
  }
};

Number follow(const std::shared_ptr<Style>& style, auto value) {
  return Number::Function([=](const FrameInput&) -> double { return value(*style); });
}

draws::ColorScale scale_of(const View& view) {
  const bool is_boolean = view.description &&
                          view.description->original_type == tandem::ElementType::boolean &&
                          !view.description->parts[tandem::detail::protocol::colors];
  const std::array otherwise =
      is_boolean ? std::array{0.0, 1.0} : std::array{std::nan(""), std::nan("")};
  const auto end = [&](std::size_t which) {
    return follow(view.style,
                  [=](const Style& style) { return style.range().value_or(otherwise)[which]; });
  };
  const auto color_map = [](const Style& style) {
    const std::vector<std::string>& names = draws::color_map_names();
    return static_cast<double>((std::ranges::find(names, style.color_map()) - names.begin()) %
                               std::ssize(names));
  };
  return {follow(view.style, color_map), end(0), end(1),
          follow(view.style, [](const Style& style) { return style.logarithmic ? 1 : 0; })};
}

draws::View add_view(Plan& plan, const Parameters& parameters, const View& view) {
  std::optional<view::Subject> subject = view.subject();
  if (!subject) return {.title = view.title()};
  subject->title = view.title();
  subject->scale = scale_of(view);
  subject->level = follow(view.style, [](const Style& style) { return style.level.value_or(NAN); });
  draws::View added = view::add_view(plan, parameters, *subject, Role::input);
  added.camera = [style = view.style](const FrameInput&) { return *style->camera; };
  if (view.is_picture()) {
    added.paint = [pixels = std::get<draws::Field>(added.items.front()).values, style = view.style](
                      draws::Canvas& canvas) { paint_picture(canvas, pixels, style); };
  }
  return added;
}

Passes::Probe add_probe(Plan& plan, const draws::Values& given, const std::string& name) {
  const draws::Values values = resolve(plan, given);
  const ResourceId result = plan.add(Resource{name, Kind::buffer, rgba32f, {1}});
  draws::PassBuilder pass("read_cell");
  bind_cells(plan, pass, values);
  pass.bind("result", result, Use::write).argument("element", 0U);
  const KernelId kernel =
      plan.add(Kernel{.pass = pass.pass(), .body = "kernels/draw/read_cell.kernel"});
  return {result,
          {tandem::ViewKind::image, values.shape, values.channels},
          [=](const FrameInput& input, Frame& frame, std::size_t element) {
            std::vector<ArgumentValue> arguments = pass.values(input);
            arguments.back() = static_cast<unsigned>(element);
            frame.dispatch(kernel, {}, arguments);
          }};
}

Passes add_passes(Plan& plan, const Setup& setup, const std::vector<View>& views) {
  Passes passes;
  std::vector<draws::View> added(std::max<std::size_t>(views.size(), 1));
  for (const View& view : views) {
    added[view.index] = add_view(plan, setup.parameters, view);
    for (const draws::Item& item : added[view.index].items) {
      if (const auto* field = std::get_if<draws::Field>(&item)) {
        passes.probes[view.index] =
            add_probe(plan, field->values, "tandem_probe_" + std::to_string(view.index));
      }
    }
  }
  passes.picture = draws::add_picture(plan, setup.device, setup.viewport, added);
  plan.display = passes.picture.image;
  return passes;
}

std::vector<Parameter> parameters_for(const std::vector<View>& views) {
  std::vector<view::Subject> subjects;
  for (const View& view : views) {
    std::optional<view::Subject> subject = view.subject();
    if (!subject) continue;
    subject->scale.emplace();
    subjects.push_back(std::move(*subject));
  }
  return view::parameters_for(subjects);
}

/// Tells whether the plans differ in nothing but the lengths of their buffers.
bool have_same_passes(const Plan& first, const Plan& second) {
  const auto same_pass = [](const Pass& a, const Pass& b) {
    const auto constant = [](const Constant& each) { return std::tie(each.name, each.value); };
    const auto binding = [](const Binding& each) { return std::tie(each.name, each.resource); };
    return a.label == b.label &&
           std::ranges::equal(a.constants, b.constants, {}, constant, constant) &&
           std::ranges::equal(a.bindings, b.bindings, {}, binding, binding);
  };
  const auto same_resource = [](const Resource& a, const Resource& b) {
    return a.name == b.name && a.format == b.format &&
           (a.kind == Kind::buffer || a.shape == b.shape);
  };
  return std::ranges::equal(first.resources, second.resources, same_resource) &&
         std::ranges::equal(first.kernels, second.kernels, same_pass, &Kernel::pass,
                            &Kernel::pass) &&
         std::ranges::equal(first.drawings, second.drawings, same_pass, &Drawing::pass,
                            &Drawing::pass);
}

/// A short last axis becomes the channels.
void give_true_shape(Resource& input, const ArrayShape& shape) {
  if (shape.empty()) return;
  input.shape = shape;
  if (shape.size() == 1 || shape.back() > 4) return;
  input.format.channels = static_cast<unsigned>(shape.back());
  input.shape.pop_back();
}

}  // namespace

const Passes* passes_of(const Plan& plan) {
  const auto* recorder = plan.record.target<Recorder>();
  return recorder != nullptr ? recorder->passes.get() : nullptr;
}

std::optional<ResourceId> find_resource(const Plan& plan, std::string_view name) {
  const auto found = std::ranges::find(plan.resources, name, &Resource::name);
  if (found == plan.resources.end()) return std::nullopt;
  return static_cast<ResourceId>(found - plan.resources.begin());
}

ViewsScene::ViewsScene(std::vector<View> views, Capacities capacities, bool true_shapes)
    : views_(std::move(views)), capacities_(std::move(capacities)), true_shapes_(true_shapes) {
  scene_ = {.name = "live",
            .summary = "The arrays of a running program",
            .mouse_help =
                "In each view, drag to pan or orbit, right-drag to pan, scroll to zoom, "
                "and double-click to see it all.",
            .parameters = parameters_for(views_),
            .plan = [this](const Setup& setup) { return plan(setup); },
            .is_live = true};
}

Plan ViewsScene::plan(const Setup& setup) const {
  Plan plan;
  plan.record = Recorder{std::make_shared<Passes>(add_passes(plan, setup, views_))};
  for (Resource& resource : plan.resources) {
    const auto capacity = capacities_.find(resource.name);
    if (capacity != capacities_.end() && capacity->second > element_count(resource.shape))
      resource.shape = {capacity->second};
  }
  if (!true_shapes_) return plan;
  for (const View& view : views_) {
    for (std::size_t index = 0; const auto& part : view.description.value_or(Description{}).parts) {
      const std::optional<ResourceId> id = find_resource(plan, view.buffer_name(index++));
      if (id && part) give_true_shape(plan.resources[*id], part->shape);
    }
  }
  return plan;
}

std::optional<Capacities> ViewsScene::try_to_reuse(const Plan& running, const Setup& setup,
                                                   const std::vector<View>& views) {
  constexpr std::size_t negligible = 1 << 20;
  const auto* recorder = running.record.target<Recorder>();
  if (true_shapes_ || recorder == nullptr) return Capacities{};
  const std::vector<Parameter> table = parameters_for(views);
  const auto key = [](const Parameter& each) { return std::tie(each.name, each.max); };
  const bool same_table = std::ranges::equal(table, scene_.parameters, {}, key, key);
  const Parameters parameters =
      same_table ? setup.parameters : Parameters(table, setup.device.device_class);
  Plan trial;
  Passes passes =
      add_passes(trial, {parameters, setup.device, setup.viewport, setup.loaded}, views);
  const bool same_passes = same_table && have_same_passes(trial, running);
  bool fits = same_passes;
  Capacities capacities;
  for (const Resource& resource : trial.resources) {
    const std::optional<ResourceId> old = find_resource(running, resource.name);
    if (!old || resource.kind != Kind::buffer) continue;
    const std::size_t needed = element_count(resource.shape);
    const std::size_t held = element_count(running.resources[*old].shape);
    if (needed <= held && held <= 4 * needed + negligible) {
      if (capacities_.contains(resource.name) || (same_passes && needed != held))
        capacities[resource.name] = held;
    } else if (same_passes) {
      fits = false;
      capacities[resource.name] =
          std::min(needed + needed / 2, setup.device.max_buffer_bytes / resource.format.bytes());
    }
  }
  if (!fits) return capacities;
  *recorder->passes = std::move(passes);
  views_ = views;
  capacities_ = std::move(capacities);
  return std::nullopt;
}

Scene image_scene(View view) {
  view.style = std::make_shared<Style>(*view.style);
  view.style->camera = std::make_shared<Camera>(first_camera());
  view.style->picture_camera = {};
  const auto plan = [view](const Setup& setup) {
    Plan made;
    draws::View added = add_view(made, setup.parameters, view);
    added.title.clear();
    auto& field = std::get<draws::Field>(added.items.front());
    field.scale.color_bar = false;
    field.values = resolve(made, field.values);
    field.values.channels = std::min(field.values.channels, 3U);
    draws::Picture picture = draws::add_picture(made, setup.device, setup.viewport, {added});
    made.display = picture.image;
    made.record = std::move(picture.record);
    return made;
  };
  return {.name = "snapshot", .plan = plan};
}

}  // namespace app::live
