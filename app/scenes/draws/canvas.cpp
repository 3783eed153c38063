#include "scenes/draws/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "plan/ready_made.hpp"

namespace app::draws {

float Number::at(const FrameInput& input, float otherwise) const {
  const double value = function_ ? function_(input) : std::nan("");
  return std::isnan(value) ? otherwise : static_cast<float>(std::clamp(value, -3.4e38, 3.4e38));
}

PassBuilder& PassBuilder::constant(std::string name, std::int64_t value) {
  pass_.constants.push_back({std::move(name), value});
  return *this;
}

PassBuilder& PassBuilder::bind(Binding binding) {
  pass_.bindings.push_back(std::move(binding));
  return *this;
}

PassBuilder& PassBuilder::bind_if(std::string flag, std::string name, std::optional<ResourceId> id,
                                  Use use) {
  if (id) bind(std::move(name), *id, use);
  return constant(std::move(flag), id.has_value());
}

PassBuilder& PassBuilder::argument(Argument declared,
                                   std::function<ArgumentValue(const FrameInput&)> value) {
  pass_.arguments.push_back(std::move(declared));
  values_.push_back(std::move(value));
  return *this;
}

PassBuilder& PassBuilder::argument(std::string name, const Number& number, float otherwise) {
  return argument(std::move(name),
                  [=](const FrameInput& input) { return number.at(input, otherwise); });
}

PassBuilder& PassBuilder::size(const Rect& rect) {
  return argument("width", rect.width).argument("height", rect.height);
}

std::vector<ArgumentValue> PassBuilder::values(const FrameInput& input) const {
  std::vector<ArgumentValue> all;
  all.reserve(values_.size());
  for (const auto& value : values_) all.push_back(value(input));
  return all;
}

glm::dvec2 Layout::unzoomed(const Camera& camera, glm::dvec2 pixel) const {
  return tile.center() + (pixel - tile.center()) / static_cast<double>(camera.zoom()) +
         glm::dvec2(camera.center) * static_cast<double>(picture.height);
}

ResourceId Canvas::add_resource(std::string_view part, ElementFormat format, ArrayShape shape,
                                Kind kind) {
  const std::string stem = std::format("{}_{}", name, part);
  std::string unique = stem;
  for (int n = 2; std::ranges::count(plan.resources, unique, &Resource::name) != 0; ++n)
    unique = stem + std::to_string(n);
  return plan.add(Resource{unique, kind, format, std::move(shape)});
}

ResourceId Canvas::add_pixel_buffer(std::string_view part, ElementFormat format,
                                    std::size_t per_pixel) {
  return add_resource(part, format, {layout.content.threads().volume() * per_pixel});
}

ResourceId Canvas::add_constant(const std::string& key, ElementFormat format, std::size_t count,
                                std::function<Array()> make) {
  const std::string full = "tandem_" + key;
  const auto known = std::ranges::find(plan.resources, full, &Resource::name);
  if (known != plan.resources.end()) return static_cast<ResourceId>(known - plan.resources.begin());
  return plan.add(Resource{full, Kind::buffer, format, {count}, Role::constant, std::move(make)});
}

Recorder Canvas::add_kernel(const PassBuilder& pass, Size3 threads, Size3 block) {
  const KernelId id = plan.add(Kernel{.pass = pass.pass(),
                                      .body = std::format("kernels/draw/{}.kernel", pass.name()),
                                      .block = block});
  return
      [=](const FrameInput& input, Frame& frame) { frame.cover(id, threads, pass.values(input)); };
}

void Canvas::run(const PassBuilder& pass, Size3 threads, Size3 block) {
  dispatches.push_back(add_kernel(pass, threads, block));
}

void Canvas::run_on_content(PassBuilder& pass, Size3 block) {
  run(pass.size(layout.content), layout.content.threads(), block);
}

void Canvas::paint(PassBuilder& pass, const Rect& rect, Use use) {
  pass.bind("picture", picture, use).argument("left", rect.left).argument("top", rect.top);
  run(pass.size(rect), rect.threads(), {32, 8});
}

void Canvas::clear(ResourceId id) {
  const ElementPass pass = add_clear(plan, id);
  plan.kernels[pass.kernel].pass.label = "tandem_clear";
  dispatches.emplace_back([=](const FrameInput&, Frame& frame) { pass.record(frame); });
}

void Canvas::draw(const PassBuilder& pass, Drawing drawing, unsigned vertices) {
  drawing.pass = pass.pass();
  const DrawingId id = plan.add(std::move(drawing));
  draws.emplace_back(
      [=](const FrameInput& input, Frame& frame) { frame.draw(id, vertices, pass.values(input)); });
}

}  // namespace app::draws
