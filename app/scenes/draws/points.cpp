#include <algorithm>
#include <cmath>

#include "scenes/draws/color_scale.hpp"
#include "scenes/draws/space.hpp"

namespace app::draws {
namespace {

constexpr unsigned point_block = 256;
/// Past this count, a thread draws many points, and a glowing point below a pixel lights only one.
constexpr unsigned many_points = 1U << 21;
constexpr unsigned most_large_points = 1U << 19;
/// The graphics API fills at most this many samples for the large points of one draw.
constexpr float most_large_area = 1.5e9F;
/// Kernels count that area in units of this many pixels.
constexpr int area_unit = 128;

/// Returns the radius of points that have none, where the data have a radius of 1. Any number of
/// points then covers about the same area.
float automatic_radius(unsigned count, bool glow, bool flat) {
  const float usual = std::min(1 / std::sqrt(static_cast<float>(count)), 0.012F);
  return usual * (flat && !glow ? 0.8F : 1.5F);
}

/// See kernels/draw/tile_depths.kernel.
struct Tiles {
  static constexpr unsigned most = 8192;

  ResourceId depths = 0;
  unsigned shift = 2;
  unsigned columns = 0;

  void bind(PassBuilder& pass, Use use) const {
    pass.bind("tile_depths", depths, use)
        .argument("tile_shift", shift)
        .argument("tile_columns", columns);
  }
};

/// Adds the passes of one draw of points.
class PointPasses {
 public:
  PointPasses(Space& space, const Points& points)
      : space_(space),
        canvas_(space.canvas),
        points_(points),
        positions_(positions_of(canvas_.plan, points.positions)),
        count_(static_cast<unsigned>(element_count(positions_.shape))),
        per_thread_(count_ > many_points ? 16 : 1),
        groups_(divide_up(count_, point_block * per_thread_)),
        capacity_(std::min(count_, most_large_points)),
        shading_(points.shading && !points.glow && !space.flat),
        bind_colors_(add_coloring(canvas_, points.coloring, count_, usual_color(points))),
        marks_(canvas_.add_resource("large_marks", one_uint, {groups_, point_block})),
        totals_(canvas_.add_resource("group_totals", two_uints, {groups_})),
        starts_(canvas_.add_resource("group_starts", one_uint, {groups_ + 1})),
        listed_(canvas_.add_resource("large_points", rgba32f, {capacity_, 2})),
        draw_counts_(canvas_.add_resource("draw_counts", one_uint, {5})) {}

  void add() {
    if (!points_.glow) {
      keys_ = canvas_.add_pixel_buffer("keys", two_uints);
      canvas_.clear(keys_);
    }
    add_all_small();
    add_count();
    add_large(0);
    if (!points_.glow && !canvas_.device.atomics64) {
      add_small(1, 0, groups_);
      add_large(1);
    }
    if (!points_.glow) add_shading();
    add_discs();
  }

 private:
  static glm::vec3 usual_color(const Points& points) {
    return points.sprites ? glm::vec3(2)
           : points.glow  ? glm::vec3(0.45F, 0.7F, 1.2F)
                          : glm::vec3(0.55F, 0.76F, 1);
  }

  /// Returns a pass for a kernel that includes kernels/draw/points.kernel.
  [[nodiscard]] PassBuilder kernel(std::string name, bool colored) const {
    PassBuilder pass = space_.kernel(std::move(name));
    if (colored) bind_colors_(pass);
    bind_values(canvas_.plan, pass, "drawn_positions", positions_);
    return pass.constant("GLOW", points_.glow)
        .constant("SHADING", shading_)
        .constant("SPRITES", points_.sprites)
        .constant("RADIUS_IN_W", points_.radius_in_w)
        .constant("PER_THREAD", per_thread_)
        .argument("count", count_)
        .argument("radius", points_.radius, -1)
        .argument("size_factor", points_.size, 1)
        .argument("automatic_radius", automatic_radius(count_, points_.glow, space_.flat))
        .argument("largest_splat", points_.glow           ? 4.0F
                                   : count_ <= few_points ? 1.0F
                                                          : 8.0F)
        .size(canvas_.layout.content);
  }

  void splat(PassBuilder& pass, unsigned second_pass, unsigned blocks) const {
    if (points_.glow) {
      pass.bind_if("HAS_SUMS", "light_sums", space_.light_sums, Use::read_write)
          .bind_if("HAS_CARRIES", "carries", space_.carries, Use::read_write)
          .bind_if("HAS_SURFACE", "surface", space_.surface)
          .bind_if("HAS_COVER", "cover", space_.cover)
          .argument("brightness", points_.brightness, 1);
    } else {
      pass.bind("keys", keys_, Use::read_write).argument("second_pass", second_pass);
    }
    canvas_.run(pass, {blocks * point_block}, {point_block});
  }

  void add_small(unsigned second_pass, unsigned first_group, unsigned end_group,
                 const std::optional<Tiles>& tiles = {}) const {
    PassBuilder pass = kernel("small_points", points_.glow);
    pass.constant("AREA_UNIT", area_unit)
        .constant("CULLS", tiles.has_value())
        .bind("large_marks", marks_, Use::write)
        .bind("group_totals", totals_, Use::write)
        .bind("used_patches", space_.used_patches, Use::read_write)
        .argument("first_group", first_group);
    if (tiles) tiles->bind(pass, Use::read);
    splat(pass, second_pass, end_group - first_group);
  }

  /// Where there are many opaque points for each pixel, the first ones hide most of the others.
  /// Those are then rejected by a tile's depth, which is quicker to read than a pixel's.
  void add_all_small() const {
    const Size3 size = canvas_.layout.content.threads();
    if (points_.glow || per_thread_ == 1 || count_ < 8 * size.volume()) {
      add_small(0, 0, groups_);
      return;
    }
    Tiles tiles{canvas_.add_resource("tile_depths", one_uint, {Tiles::most / 2})};
    const auto covering = [&](unsigned side) { return divide_up(side, 1U << tiles.shift); };
    while (covering(size.x) * covering(size.y) > Tiles::most) ++tiles.shift;
    tiles.columns = covering(size.x);
    PassBuilder measure("tile_depths");
    tiles.bind(measure.bind("keys", keys_).size(canvas_.layout.content), Use::write);
    const Recorder find_depths = canvas_.add_kernel(measure, {Tiles::most / 2 * 64}, {64});
    add_small(0, 0, groups_ / 16);
    canvas_.dispatches.push_back(find_depths);
    add_small(0, groups_ / 16, groups_ / 4, tiles);
    canvas_.dispatches.push_back(find_depths);
    add_small(0, groups_ / 4, groups_, tiles);
  }

  void add_count() const {
    const int samples = points_.glow ? 1 : space_.samples * space_.samples;
    canvas_.run(PassBuilder("count_large_points")
                    .constant("AREA_UNIT", area_unit)
                    .bind("group_totals", totals_)
                    .bind("group_starts", starts_, Use::write)
                    .bind("draw_counts", draw_counts_, Use::write)
                    .bind("used_patches", space_.used_patches)
                    .argument("groups", groups_)
                    .argument("capacity", capacity_)
                    .argument("most_area", most_large_area / static_cast<float>(samples)),
                {point_block}, {point_block});
  }

  void add_large(unsigned second_pass) const {
    splat(kernel("large_points", true)
              .bind("large_marks", marks_)
              .bind("group_totals", totals_)
              .bind("group_starts", starts_)
              .bind("listed_points", listed_, Use::write)
              .bind("draw_counts", draw_counts_)
              .bind("used_patches", space_.used_patches, Use::read_write)
              .argument("groups", groups_)
              .argument("capacity", capacity_),
          second_pass, std::min(groups_, 1024U));
  }

  void add_shading() const {
    canvas_.run(kernel("shade_points", true)
                    .constant("IS_FIRST", !std::exchange(space_.surface_written, true))
                    .bind("keys", keys_)
                    .bind_if("HAS_SURFACE", "surface", space_.surface, Use::read_write),
                canvas_.layout.content.threads(), {32, 8});
    if (!space_.cover) return;
    space_.add_cover(space_.kernel("cover")
                         .constant("SHADING", shading_)
                         .bind("listed_points", listed_)
                         .bind("draw_counts", draw_counts_),
                     1, capacity_);
  }

  void add_discs() const {
    PassBuilder pass = space_.shaders("discs", points_.glow ? 1 : space_.samples);
    pass.constant("GLOW", points_.glow)
        .constant("SHADING", shading_)
        .bind("listed_points", listed_)
        .bind_if("HAS_COVER", "cover", points_.glow ? space_.cover : std::nullopt);
    Drawing drawing =
        space_.drawing(points_.glow, "shaders/draw/disc.vert", "shaders/draw/disc.frag");
    drawing.counts = draw_counts_;
    canvas_.draw(pass, std::move(drawing), 6);
  }

  Space& space_;
  Canvas& canvas_;
  const Points& points_;
  Values positions_;
  unsigned count_;
  unsigned per_thread_;
  unsigned groups_;
  unsigned capacity_;
  bool shading_;
  std::function<void(PassBuilder&)> bind_colors_;
  ResourceId marks_;
  ResourceId totals_;
  ResourceId starts_;
  ResourceId listed_;
  ResourceId draw_counts_;
  ResourceId keys_ = 0;
};

}  // namespace

bool is_drawn_as_sprites(const Plan& plan, std::string_view buffer) {
  return std::ranges::any_of(plan.kernels, [&](const Kernel& kernel) {
    const auto is_on = [](const Constant& each) {
      return each.name == "SPRITES" && each.value != 0;
    };
    const auto is_it = [&](const Binding& each) {
      return each.name == "drawn_positions" && plan.resources[each.resource].name == buffer;
    };
    return std::ranges::any_of(kernel.pass.constants, is_on) &&
           std::ranges::any_of(kernel.pass.bindings, is_it);
  });
}

void add_points(Space& space, const Points& points) { PointPasses(space, points).add(); }

}  // namespace app::draws
