#include "scenes/draws/space.hpp"

#include <algorithm>
#include <climits>

namespace app::draws {
namespace {

/// What a view holds, which decides the buffers and images that it needs.
struct Contents {
  bool opaque_points = false;
  bool glowing_points = false;
  bool sprites = false;
  bool meshes = false;
  bool volumes = false;
  bool smooth_edges = false;
  bool flat = true;
};

Contents contents_of(const Plan& plan, const View& view) {
  Contents found{.flat = view.framed};
  for (const Item& item : view.items) {
    if (const auto* points = std::get_if<Points>(&item)) {
      const Values positions = positions_of(plan, points->positions);
      (points->glow ? found.glowing_points : found.opaque_points) = true;
      found.sprites |= points->sprites;
      found.smooth_edges |= !points->glow && element_count(positions.shape) <= few_points;
      found.flat &= positions.channels == 2;
    } else if (const auto* mesh = std::get_if<Mesh>(&item)) {
      found.meshes = found.smooth_edges = true;
      found.flat &= positions_of(plan, mesh->positions).channels == 2;
    } else if (std::holds_alternative<Volume>(item)) {
      found.volumes = true;
      found.flat = false;
    }
  }
  return found;
}

/// Runs the fragment shader of the pass's name on the used patches. The view lies at `corner` in a
/// target of the given size, which counts the view's pixels.
void draw_patches(const Space& space, PassBuilder pass, glm::ivec2 corner, Extent target,
                  Drawing drawing) {
  pass.bind("used_patches", space.used_patches)
      .argument("left", corner.x)
      .argument("top", corner.y)
      .argument("target_width", target.width)
      .argument("target_height", target.height);
  drawing.vertex = "shaders/draw/patches.vert";
  drawing.fragment = "shaders/draw/" + pass.name() + ".frag";
  drawing.clear = false;
  drawing.counts = space.patch_counts;
  space.canvas.draw(pass, std::move(drawing), 6);
}

void add_targets(Space& space, const Contents& has) {
  Canvas& canvas = space.canvas;
  const auto cleared = [&](std::string_view name, ElementFormat format, std::size_t per_pixel = 1) {
    const ResourceId id = canvas.add_pixel_buffer(name, format, per_pixel);
    canvas.clear(id);
    return id;
  };
  const Size3 size = canvas.layout.content.threads();
  const bool solids = has.opaque_points || has.meshes;
  if (has.opaque_points) {
    space.surface = canvas.add_pixel_buffer("surface", two_uints);
  } else if (has.volumes) {
    space.surface = cleared("surface", two_uints);
  }
  if (solids && (has.glowing_points || has.volumes)) space.cover = cleared("cover", one_uint);
  if (has.volumes) space.haze = cleared("haze", one_uint);
  if (has.glowing_points) {
    space.light_sums = canvas.device.atomics64 ? cleared("light_sums", two_uints)
                                               : cleared("light_sums", one_uint, 3);
    space.carries = cleared("carries", one_uint, 3);
    space.light = canvas.add_resource("light", rgba16f, {size.y, size.x}, Kind::image);
  }
  if (solids) {
    constexpr unsigned longest_smoothed_side = 4096;
    space.samples = has.smooth_edges && std::max(size.x, size.y) <= longest_smoothed_side ? 2 : 1;
    const auto samples = static_cast<std::size_t>(space.samples);
    space.solids =
        canvas.add_resource("solids", rgba8, {samples * size.y, samples * size.x}, Kind::image);
  }
  if (!solids && !has.glowing_points) return;
  space.layers = canvas.add_pixel_buffer("layers", {Scalar::u32, 4});
  space.patch_counts = canvas.add_resource("patch_counts", one_uint, {5});
  // With a mesh, every patch is used, and the first draw to each target clears it whole.
  for (const std::optional<ResourceId> target : {space.solids, space.light}) {
    if (!target || has.meshes) continue;
    draw_patches(
        space, space.shaders("erase"), {0, 0}, {size.x, size.y},
        {.target = *target, .depth = target == space.solids ? Depth::write : Depth::ignore});
  }
}

void add_finish(const Space& space, const Contents& has, bool behind) {
  Canvas& canvas = space.canvas;
  const Layout& layout = canvas.layout;
  PassBuilder finish = space.kernel("finish");
  finish.constant("HAS_BACKDROP", behind)
      .constant("BLACK", has.sprites)
      .bind_if("HAS_SURFACE", "surface", space.surface)
      .bind_if("HAS_HAZE", "haze", space.haze)
      .bind_if("HAS_GLOW", "light_sums", space.light_sums)
      .bind_if("HAS_CARRIES", "carries", space.carries)
      .bind_if("HAS_LAYERS", "layers", space.layers, Use::write);
  if (space.layers) {
    finish.bind("used_patches", space.used_patches)
        .bind("patch_counts", space.patch_counts, Use::write);
    draw_patches(space,
                 space.shaders("compose", space.samples)
                     .bind_if("HAS_SOLIDS", "solids", space.solids)
                     .bind_if("HAS_GLOW", "light", space.light),
                 {layout.content.left, layout.content.top}, layout.picture,
                 {.target = canvas.picture});
  }
  canvas.paint(finish, layout.content, behind ? Use::read_write : Use::write);
}

}  // namespace

PassBuilder Space::kernel(std::string name) const {
  return PassBuilder(std::move(name)).bind("camera_rows", camera_rows);
}

PassBuilder Space::shaders(std::string name, int side_samples) const {
  return kernel(std::move(name))
      .bind_if("HAS_LAYERS", "view_layers", layers)
      .constant("HAS_SURFACE", surface.has_value())
      .constant("VIEW_SAMPLES", side_samples)
      .argument("view_width", canvas.layout.content.width)
      .argument("view_height", canvas.layout.content.height);
}

Drawing Space::drawing(bool glows, std::string vertex, std::string fragment) const {
  const ResourceId target = (glows ? light : solids).value_or(0);
  return {.vertex = std::move(vertex),
          .fragment = std::move(fragment),
          .target = target,
          .clear = std::ranges::count(canvas.plan.drawings, target, &Drawing::target) == 0,
          .blend = glows ? Blend::add : Blend::none,
          .depth = glows ? Depth::ignore : Depth::test_and_write};
}

void Space::add_cover(PassBuilder& pass, unsigned corners, unsigned count) const {
  constexpr unsigned block = 64;
  constexpr unsigned busy_blocks = 1024;
  const unsigned blocks = divide_up(count, block);
  pass.constant("CORNERS", corners)
      .bind_if("HAS_COVER", "cover", cover, Use::read_write)
      .argument("count", count)
      .size(canvas.layout.content);
  canvas.run(pass, {blocks * block, std::clamp(busy_blocks / blocks, 1U, 256U)}, {block});
}

Values positions_of(const Plan& plan, const Values& given) {
  Values positions = resolve(plan, given);
  if (positions.channels < 2) refuse(plan, positions, "has one channel, but positions have 2 to 4");
  return positions;
}

void add_space(Canvas& canvas, const View& view, bool behind,
               const std::optional<FieldPlacement>& field) {
  const Contents has = contents_of(canvas.plan, view);
  if (behind && !has.opaque_points && !has.glowing_points && !has.meshes && !has.volumes) return;
  Space space{canvas, has.flat};
  add_camera(space, view, field);
  add_targets(space, has);
  // Translucent things come after the opaque ones, at which they end.
  for (const Item& item : view.items) {
    const auto* points = std::get_if<Points>(&item);
    if (points != nullptr && !points->glow) add_points(space, *points);
    if (const auto* mesh = std::get_if<Mesh>(&item)) add_mesh(space, *mesh);
  }
  for (const Item& item : view.items) {
    if (const auto* volume = std::get_if<Volume>(&item)) add_volume(space, *volume);
  }
  for (const Item& item : view.items) {
    const auto* points = std::get_if<Points>(&item);
    if (points != nullptr && points->glow) add_points(space, *points);
  }
  add_finish(space, has, behind);
}

}  // namespace app::draws
