#include <algorithm>
#include <cmath>
#include <format>
#include <memory>

#include "scenes/draws/space.hpp"
#include "scenes/draws/text.hpp"
#include "support/errors.hpp"

namespace app::draws {
namespace {

glm::uvec2 tiles_for(std::size_t views) {
  const auto count = static_cast<unsigned>(std::max<std::size_t>(views, 1));
  const unsigned columns = count <= 3 ? count : static_cast<unsigned>(std::ceil(std::sqrt(count)));
  return {columns, divide_up(count, columns)};
}

bool wants_color_bar(const Plan& plan, const Item& item) {
  const auto of_coloring = [&](const Coloring& coloring) {
    return coloring.values && coloring.scale.color_bar &&
           shown_channels(resolve(plan, *coloring.values)) == 1;
  };
  if (const auto* points = std::get_if<Points>(&item)) return of_coloring(points->coloring);
  if (const auto* mesh = std::get_if<Mesh>(&item)) return of_coloring(mesh->coloring);
  if (const auto* volume = std::get_if<Volume>(&item)) return volume->scale.color_bar;
  const auto* field = std::get_if<Field>(&item);
  return field != nullptr && field->scale.color_bar && is_mapped(plan, *field);
}

/// Takes the title and the color bars out of the content, where the view has room for them.
void lay_out(Canvas& canvas, const View& view) {
  Rect& content = canvas.layout.content;
  const int em = canvas.layout.em;
  if (const int height = 2 * em; !view.title.empty() && content.height >= 3 * height) {
    add_title(canvas, {content.left, content.top, content.width, height}, view.title);
    content.top += height;
    content.height -= height;
  }
  const int width = 7 * em;
  for (const Item& item : view.items) {
    if (!wants_color_bar(canvas.plan, item) || content.width < 5 * width / 2 ||
        content.height < 6 * em)
      continue;
    content.width -= width;
    canvas.bar_strips.push_back({content.left + content.width, content.top, width, content.height});
  }
}

/// What records one view, once its passes are in the plan.
struct AddedView {
  std::function<Camera(const FrameInput&)> camera;
  std::vector<Recorder> dispatches;
  std::vector<Recorder> draws;
  std::optional<FieldPlacement> field;
  ElementFinder element_at;

  /// Calls `use` with the frame's input, but this view's camera.
  auto with_camera(const FrameInput& input, auto use) const {
    const Camera own = camera ? camera(input) : input.camera;
    return use(FrameInput{input.parameters, own, input.pointer, input.step, input.advance});
  }
};

AddedView add_view(Canvas& canvas, const View& view) {
  if (view.paint) {
    view.paint(canvas);
    return {view.camera, std::move(canvas.dispatches)};
  }
  if (view.items.empty()) {
    add_title(canvas, canvas.layout.tile, view.title);
    return {.dispatches = std::move(canvas.dispatches)};
  }
  lay_out(canvas, view);
  std::optional<FieldPlacement> placement;
  ElementFinder finder;
  int behind = 0;
  for (const Item& item : view.items) {
    if (const auto* field = std::get_if<Field>(&item)) placement = add_field(canvas, *field);
    if (const auto* plot = std::get_if<Plot>(&item)) finder = add_plot(canvas, *plot);
    behind += std::holds_alternative<Field>(item) || std::holds_alternative<Plot>(item) ? 1 : 0;
  }
  if (placement) finder = std::bind_front(&FieldPlacement::element_at, *placement);
  if (behind > 1) throw InputError("a view can show only one field or plot");
  add_space(canvas, view, behind != 0, placement && !placement->fixed ? placement : std::nullopt);
  return {view.camera, std::move(canvas.dispatches), std::move(canvas.draws), placement, finder};
}

}  // namespace

Rect tile_at(Extent size, glm::uvec2 tiles, unsigned index) {
  const glm::uvec2 cell(index % tiles.x, index / tiles.x);
  const glm::uvec2 whole(size.width, size.height);
  const glm::ivec2 first(cell * whole / tiles);
  const glm::ivec2 sides = glm::ivec2((cell + 1U) * whole / tiles) - first;
  return {first.x, first.y, sides.x, sides.y};
}

Picture add_picture(Plan& plan, const DeviceTraits& device, Extent size,
                    const std::vector<View>& views, const std::string& name) {
  const ResourceId image = plan.add(Resource{name, Kind::image, rgba8, {size.height, size.width}});
  const glm::uvec2 tiles = tiles_for(views.size());
  const int em = std::clamp(static_cast<int>(std::min(size.height, size.width)) / 50, 13, 64);
  const auto added = std::make_shared<std::vector<AddedView>>(tiles.x * tiles.y);
  for (unsigned index = 0; index < added->size(); ++index) {
    const Rect tile = tile_at(size, tiles, index);
    if (tile.width == 0 || tile.height == 0) continue;
    Canvas canvas{plan, device, image, std::format("{}_{}", name, index), {size, tile, tile, em}};
    (*added)[index] = add_view(canvas, index < views.size() ? views[index] : View{});
  }

  const auto record = [added](const FrameInput& input, Frame& frame) {
    for (const auto passes : {&AddedView::dispatches, &AddedView::draws}) {
      for (const AddedView& view : *added) {
        view.with_camera(input, [&](const FrameInput& own) {
          for (const Recorder& pass : view.*passes) pass(own, frame);
        });
      }
    }
  };
  const auto element_at = [added, size](const FrameInput& input, std::size_t index,
                                        glm::vec2 place) {
    const AddedView& view = added->at(index);
    return view.with_camera(input, [&](const FrameInput& own) {
      const glm::dvec2 pixel = glm::dvec2(place) * glm::dvec2(size.width, size.height);
      return view.element_at ? view.element_at(own, pixel) : std::nullopt;
    });
  };
  const auto place_in_field = [added, size](const FrameInput& input, std::size_t index,
                                            glm::vec2 place) {
    const AddedView& view = added->at(index);
    if (!view.field) return place;
    return view.with_camera(input, [&](const FrameInput& own) {
      const glm::dvec2 cell =
          view.field->cell_at(own.camera, glm::dvec2(place) * glm::dvec2(size.width, size.height));
      return glm::vec2(cell / glm::dvec2(view.field->sides.x, view.field->sides.y));
    });
  };
  return {image, record, element_at, place_in_field};
}

Camera first_camera(const std::vector<View>& views) {
  const auto is_flat = [](const Item& item) {
    if (const auto* points = std::get_if<Points>(&item)) return points->positions.channels == 2;
    if (const auto* mesh = std::get_if<Mesh>(&item)) return mesh->positions.channels == 2;
    return !std::holds_alternative<Volume>(item);
  };
  return {.yaw = 0.6F,
          .pitch = 0.4F,
          .distance = Camera::framing_distance,
          .flat = std::ranges::all_of(
              views, [&](const View& view) { return std::ranges::all_of(view.items, is_flat); }),
          .tiles = tiles_for(views.size())};
}

}  // namespace app::draws
