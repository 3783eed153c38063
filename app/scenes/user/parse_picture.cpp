#include <algorithm>
#include <format>

#include "scenes/user/parse_draws.hpp"
#include "scenes/user/picture.hpp"
#include "support/errors.hpp"

namespace app::folder {
namespace {

/// Reads [draw]: an image that fills the picture, glowing points, or both.
std::vector<DrawEntry> read_simple_draw(const Entry& entry, const Scope& scope) {
  const std::vector<ResourceEntry>& resources = scope.scene.resources;
  entry.allow_only({"image", "points", "colours"});
  if (entry.members().empty()) entry.refuse("'draw' needs 'image', 'points' or both");
  std::vector<DrawEntry> draws;
  const auto add = [&](const draws::Item& item) {
    draws.emplace_back([item](const auto&) { return item; });
  };
  if (const auto image = entry.find("image")) {
    const ResourceId id = scope.resource_named(*image);
    if (resources[id].kind != Kind::image || resources[id].size.rank() != 2)
      image->refuse(std::format("'{}' is not a 2D image", resources[id].name));
    add(draws::Field{.values = {id, {}, std::min(resources[id].format.channels, 3U)},
                     .backdrop = true});
  }
  if (!entry.find("points") && !entry.find("colours")) return draws;

  const auto vec4_buffer = [&](const Entry& name) {
    const ResourceId id = scope.resource_named(name);
    if (resources[id].kind != Kind::buffer || resources[id].format != rgba32f)
      name.refuse(std::format("'{}' is not a buffer of vec4", name.text()));
    return id;
  };
  draws::Points points{.positions = {vec4_buffer(entry["points"])},
                       .radius_in_w = true,
                       .glow = true,
                       .sprites = true};
  if (const auto colours = entry.find("colours")) {
    const ResourceId id =
        points.coloring.values.emplace(draws::Values{vec4_buffer(*colours)}).resource;
    if (resources[id].size.axes != resources[points.positions.resource].size.axes)
      colours->refuse("'colours' and 'points' must have the same size");
  }
  add(points);
  return draws;
}

std::vector<DrawEntry> read_draws(const Entry& list, Scope& scope) {
  constexpr std::size_t most = 64;
  std::vector<DrawEntry> draws;
  bool behind = false;
  for (const Entry& entry : list.items()) {
    if (draws.size() == most) entry.refuse(std::format("a scene has at most {} draws", most));
    draws.push_back(read_draw(entry, scope));
    if ((entry.find("field") || entry.find("plot")) && std::exchange(behind, true))
      entry.refuse("a scene can draw only one field or plot");
  }
  if (draws.empty()) list.refuse("'draws' needs at least one draw");
  return draws;
}

void read_camera(const Entry& entry, Camera& camera) {
  entry.allow_only({"yaw", "pitch", "distance", "target"});
  if (const auto yaw = entry.find("yaw")) camera.yaw = static_cast<float>(yaw->number(-7, 7));
  if (const auto pitch = entry.find("pitch"))
    camera.pitch = static_cast<float>(pitch->number(-1.5, 1.5));
  if (const auto distance = entry.find("distance"))
    camera.distance = static_cast<float>(distance->number(1e-6, 1e12));
  if (const auto target = entry.find("target")) camera.target = read_vector(*target);
}

draws::View view_of(const std::vector<DrawEntry>& entries, const std::vector<Size3>& sizes,
                    bool framed) {
  draws::View view{.framed = framed};
  for (const DrawEntry& entry : entries) view.items.push_back(entry(sizes));
  return view;
}

AddedPicture add_view(Plan& plan, const DeviceTraits& device, Extent size,
                      const draws::View& view) {
  const auto* field = std::get_if<draws::Field>(&view.items.front());
  if (field != nullptr && field->backdrop && view.items.size() == 1) {
    const Resource& image = plan.resources[field->values.resource];
    size = image.extent();
    if (image.format == rgba8) {
      plan.display = field->values.resource;
      return {[](const FrameInput&, Frame&) {},
              [](const FrameInput& input) { return input.pointer; }};
    }
  }
  const draws::Picture picture = draws::add_picture(plan, device, size, {view});
  plan.display = picture.image;
  return {picture.record, [place_in_field = picture.place_in_field](const FrameInput& input) {
            Pointer pointer = input.pointer;
            // The mouse rests at the center while it is elsewhere.
            if (pointer.position != Pointer{}.position)
              pointer.position = place_in_field(input, 0, pointer.position);
            return pointer;
          }};
}

}  // namespace

PictureEntry read_picture(const Entry& file, Scope& scope) {
  const auto simple = file.find("draw");
  const auto camera = file.find("camera");
  if (simple && file.find("draws")) simple->refuse("give either [draw] or [[draws]]");
  if (!simple && !file.find("draws")) file.refuse("'scene.toml' needs the key 'draw' or 'draws'");
  const std::vector<DrawEntry> entries =
      simple ? read_simple_draw(*simple, scope) : read_draws(file["draws"], scope);
  const bool framed = !simple && !(camera && (camera->find("distance") || camera->find("target")));

  PictureEntry picture;
  if (!simple || camera || simple->find("points")) {
    const draws::View unsized =
        view_of(entries, std::vector<Size3>(scope.scene.resources.size()), framed);
    const bool flat = framed && draws::first_camera({unsized}).flat;
    const auto takes = [&](std::string_view value) {
      return std::ranges::any_of(scope.scene.passes, [&](const PassEntry& pass) {
        return std::ranges::count(pass.arguments, value, &Value::name) != 0;
      });
    };
    const bool takes_clicks = takes("mouse_down");
    picture.pans = !takes("camera_x") && !takes("camera_y") && !takes("camera_z");
    picture.camera = Camera{.distance = Camera::framing_distance, .flat = flat && !takes_clicks};
    if (camera) read_camera(*camera, *picture.camera);
    picture.mouse_help = !picture.pans  ? "Drag to orbit, scroll to zoom"
                         : !flat        ? "Drag to orbit, right-drag to pan, scroll to zoom"
                         : takes_clicks ? "Right-drag to pan, scroll to zoom"
                                        : "Drag to pan, scroll to zoom";
  }
  picture.add = [entries, framed, location = (simple ? *simple : file["draws"]).location()](
                    Plan& plan, const DeviceTraits& device, Extent viewport,
                    const std::vector<Size3>& sizes) {
    try {
      return add_view(plan, device, viewport, view_of(entries, sizes, framed));
    } catch (const InputError& error) {
      throw InputError(std::format("{}: {}", location, error.what()));
    }
  };
  return picture;
}

}  // namespace app::folder
