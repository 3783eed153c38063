#include "ui/live/navigation.hpp"

#include <imgui_internal.h>
#include <glm/common.hpp>

#include "scenes/draws/canvas.hpp"
#include "scenes/live/scene.hpp"
#include "ui/window/steering.hpp"

namespace app::ui {
namespace {

glm::dvec2 vec(ImVec2 value) { return {value.x, value.y}; }

glm::dvec2 vec(Extent size) { return {size.width, size.height}; }

draws::Rect tile_of(std::size_t index, std::size_t count, Extent picture) {
  return draws::tile_at(picture, live::first_camera(count).tiles, static_cast<unsigned>(index));
}

glm::dvec2 corner_of(const draws::Rect& rect) { return {rect.left, rect.top}; }

glm::dvec2 sides_of(const view::Reading& image) { return {image.shape.at(1), image.shape.at(0)}; }

bool is_inside(glm::dvec2 place, glm::dvec2 size) {
  return place.x >= 0 && place.y >= 0 && place.x < size.x && place.y < size.y;
}

bool is_flat(const view::Reading& reading) {
  using enum view::ViewKind;
  return reading.kind == image || reading.kind == plot ||
         (reading.kind != volume && reading.channels == 2);
}

/// The pointer's places and distances are shares of the whole picture.
bool steer_view(const live::View& view, std::size_t count, const Pointer& pointer, Extent picture) {
  const std::optional<view::Subject> subject = view.subject();
  if (!subject) return false;
  if (!view.is_picture()) {
    Camera first = live::first_camera(count);
    Camera& camera = *view.style->camera;
    camera.tiles = first.tiles;
    camera.flat = first.flat = is_flat(subject->reading);
    return steer(camera, first, pointer, picture);
  }
  const glm::dvec2 distance = glm::dvec2(pointer.drag + pointer.pan) * vec(picture);
  if (distance == glm::dvec2(0) && pointer.wheel == 0 && !pointer.double_clicked) return false;
  const draws::Rect tile = tile_of(view.index, count, picture);
  live::PictureCamera& camera = view.style->picture_camera;
  camera.pan(distance, tile.size(), sides_of(subject->reading));
  camera.zoom_at(glm::dvec2(pointer.position) * vec(picture) - corner_of(tile), pointer.wheel,
                 tile.size(), sides_of(subject->reading));
  if (pointer.double_clicked) camera = {};
  return true;
}

}  // namespace

bool Navigation::follow(const PictureArea& area, const std::vector<live::View>& job_views,
                        Extent picture) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 shown = vec(area.bottom_right) - vec(area.top_left);
  hovered_.reset();
  if (ImGui::IsMousePosValid()) {
    cursor_ = glm::floor((vec(io.MousePos) - vec(area.top_left)) * vec(picture) / shown) + 0.5;
    const bool is_uncovered = GImGui->HoveredWindow == ImGui::FindWindowByName("picture");
    for (const live::View& view : job_views) {
      const draws::Rect tile = tile_of(view.index, job_views.size(), picture);
      if (is_uncovered && is_inside(cursor_ - corner_of(tile), tile.size())) hovered_ = view.index;
    }
  }

  Pointer pointer = area.pointer;
  pointer.position = cursor_ / vec(picture);
  pointer.drag = pointer.pan = {};
  // Unlike the area's own pointer, this counts the movement that comes with the button's release.
  if (dragged_) (drag_pans_ ? pointer.pan : pointer.drag) = vec(io.MouseDelta) / shown;
  const std::optional<std::size_t> steered = dragged_ ? dragged_ : hovered_;
  if (!ImGui::IsAnyMouseDown()) {
    dragged_.reset();
  } else if (!dragged_ && hovered_ && std::ranges::count(io.MouseClicked, true) != 0) {
    clicked_ = dragged_ = hovered_;
    drag_pans_ = !pointer.down;
  }
  return steered && steer_view(job_views[*steered], job_views.size(), pointer, picture);
}

std::optional<Element> Navigation::element_under_cursor(
    const Simulation& simulation, const std::vector<live::View>& job_views) const {
  const live::Passes* passes = live::passes_of(simulation.plan());
  if (!hovered_ || passes == nullptr || !passes->probes.contains(*hovered_)) return std::nullopt;
  const live::View& view = job_views[*hovered_];
  const Configuration& running = simulation.configuration();
  if (!view.is_picture()) {
    const auto index = passes->picture.element_at({running.parameters, simulation.camera},
                                                  view.index, cursor_ / vec(running.viewport));
    return index ? std::optional(Element{view.index, *index}) : std::nullopt;
  }
  const draws::Rect tile = tile_of(view.index, job_views.size(), running.viewport);
  const glm::dvec2 sides = sides_of(passes->probes.at(view.index).reading);
  const glm::dvec2 place = glm::floor(
      view.style->picture_camera.to_picture(cursor_ - corner_of(tile), tile.size(), sides));
  if (!is_inside(place, sides)) return std::nullopt;
  return Element{view.index, static_cast<std::size_t>(place.y * sides.x + place.x)};
}

void reset_cameras(const std::vector<live::View>& job_views) {
  for (const live::View& view : job_views) {
    *view.style->camera = live::first_camera();
    view.style->picture_camera = {};
  }
}

}  // namespace app::ui
