// The ways to draw on every backend, against double-precision references and analytic cases.

#include "scenes/draws/draws.hpp"

#include <gmock/gmock.h>

#include <glm/glm.hpp>

#include <cmath>
#include <numbers>
#include <random>

#include "compile/compilers.hpp"
#include "support/on_backend.hpp"

namespace app::draws {
namespace {

using glm::dvec2;
using glm::dvec3;
using glm::vec3;
using glm::vec4;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr Extent size{96, 64};
constexpr dvec3 background{10, 11, 14};
const double focal = size.height / (2 * std::tan(0.35));
const Number gray = static_cast<double>(color_map_names().size() - 1);

/// Returns the place in pixels, and the depth, for a camera at (0, 0, 4).
dvec3 project(dvec3 p) {
  const double depth = 4 - p.z;
  return {size.width / 2.0 + focal * p.x / depth, size.height / 2.0 - focal * p.y / depth, depth};
}

/// Returns the point at a height of z that this camera sees in the middle of a pixel.
vec3 seen_at(double x, double y, double z) {
  return {(x + 0.5 - size.width / 2.0) * (4 - z) / focal,
          (size.height / 2.0 - y - 0.5) * (4 - z) / focal, z};
}

MATCHER_P2(is_color, expected, levels, "") {
  const dvec3 off = glm::abs(arg - dvec3(expected));
  *result_listener << "which is " << arg.r << ' ' << arg.g << ' ' << arg.b << ", not " << expected.r
                   << ' ' << expected.g << ' ' << expected.b;
  return std::max({off.r, off.g, off.b}) <= levels;
}

class Draws : public OnEachBackend {
 protected:
  /// Adds a buffer that holds the elements' bytes as words.
  template <class T>
  Values add(const std::vector<T>& elements, unsigned channels, Scalar scalar = Scalar::f32,
             ArrayShape shape = {}) {
    const std::span bytes = std::as_bytes(std::span(elements));
    Array words(Scalar::u32, {(bytes.size() + 3) / 4});
    std::ranges::copy(bytes, words.bytes.begin());
    if (shape.empty()) shape = {bytes.size() / size_of(scalar) / channels};
    const ResourceId id = plan_.add(Resource{"data" + std::to_string(plan_.resources.size()),
                                             Kind::buffer,
                                             {Scalar::u32, 1},
                                             words.shape,
                                             Role::input,
                                             [=] { return words; }});
    return {id, shape, channels, scalar};
  }

  template <class T>
  void replace(const Values& values, const std::vector<T>& elements) {
    Array words = simulation->backend().read(values.resource);
    std::ranges::copy(std::as_bytes(std::span(elements)), words.bytes.begin());
    simulation->backend().write(values.resource, words);
    draw();
  }

  void show(const std::vector<View>& views, Extent extent = size) {
    simulation.reset();
    scene_ = {.camera = Camera{.distance = 4}, .plan = [=, this](const app::Setup& setup) {
                Plan plan = plan_;
                added = add_picture(plan, setup.device, setup.viewport, views);
                plan.display = added.image;
                plan.record = added.record;
                return plan;
              }};
    simulation = std::make_unique<Simulation>(
        devices, configure({.scene = &scene_, .viewport = extent}, *GetParam(), devices));
    draw();
  }

  void show_unframed(std::vector<Item> items) {
    show({{.items = std::move(items), .framed = false}});
  }

  void draw() {
    simulation->redraw();
    picture = simulation->read_picture();
  }

  [[nodiscard]] dvec3 pixel(std::size_t x, std::size_t y) const {
    return dvec3(picture.as<glm::u8vec4>()[y * picture.shape[1] + x]);
  }

  /// Returns the least x and y, then the greatest, of the pixels that are not the background.
  [[nodiscard]] glm::ivec4 drawn_box() const {
    glm::ivec2 low(INT_MAX);
    glm::ivec2 high(-1);
    for (std::size_t i = 0; i < picture.size() / 4; ++i) {
      const glm::ivec2 at(i % picture.shape[1], i / picture.shape[1]);
      if (pixel(at.x, at.y) == background) continue;
      low = glm::min(low, at);
      high = glm::max(high, at);
    }
    return {low, high};
  }

  void TearDown() override {
    simulation.reset();
    OnEachBackend::TearDown();
  }

  std::unique_ptr<Simulation> simulation;
  Picture added;
  Array picture;
  std::mt19937 random{18};

 private:
  Plan plan_;
  Scene scene_;
};

// This many take the path that draws many points in each thread, and culls by tiles.
constexpr std::size_t many = 2'200'001;

TEST_P(Draws, TheNearestOpaquePointColorsEachPixel) {
  std::vector<vec3> positions(many);
  std::vector<glm::u8vec3> colors(many);
  std::vector<std::pair<float, dvec3>> nearest(std::size_t{size.width} * size.height,
                                               {-9, background});
  for (std::size_t i = 0; i < many; ++i) {
    const unsigned x = random() % (size.width - 7);
    const unsigned y = random() % size.height;
    // Many points tie, and then the first one wins.
    const float z = static_cast<float>(random() % 1000) / 500 - 1;
    positions[i] = seen_at(x, y, z);
    colors[i] = {random(), random(), random()};
    if (i % 1000 == 0) {
      positions[i][static_cast<int>(i % 3)] = i % 7 == 0 ? INFINITY : nan;
    } else if (auto& best = nearest[y * size.width + x]; z > best.first) {
      best = {z, colors[i]};
    }
  }
  const Values values = add(positions, 3);
  show_unframed({Points{.positions = values,
                        .coloring = {add(colors, 3, Scalar::u8)},
                        .radius = 0,
                        .shading = false}});
  for (std::size_t i = 0; i < nearest.size(); ++i)
    ASSERT_THAT(pixel(i % size.width, i / size.width), is_color(nearest[i].second, 0)) << i;

  replace(values, std::vector(many, seen_at(5, 6, 0)));
  EXPECT_EQ(drawn_box(), glm::ivec4(5, 6, 5, 6));
  EXPECT_THAT(pixel(5, 6), is_color(dvec3(colors[0]), 0));
}

TEST_P(Draws, FaintGlowingPointsAddUpAndABrightPixelKeepsItsHue) {
  std::vector<vec4> points(many);
  std::vector<double> light(size.width);
  const dvec3 color(1, 0, 0.25);
  for (vec4& point : points) {
    const unsigned x = random() % size.width;
    const double pixels = 1e-4 * x;
    point = {seen_at(x, 9, 0), pixels * 4 / focal};
    light[x] += std::numbers::pi / 4 * pixels * pixels;
  }
  const Values values = add(points, 4);
  show_unframed({Points{.positions = values,
                        .coloring = {.color = color},
                        .radius_in_w = true,
                        .glow = true,
                        .sprites = true}});
  for (unsigned x = 0; x < size.width; ++x)
    ASSERT_THAT(pixel(x, 9), is_color(255.0 * (1.0 - glm::exp(-light[x] * color)), 4)) << x;

  for (std::size_t i = 0; i < many; ++i)
    points[i] = {seen_at(i % 700 == 0 ? 6 : 5, 6, 0), 0.9 * 4 / focal};
  replace(values, points);
  EXPECT_THAT(pixel(5, 6), is_color(dvec3(255, 0, 255), 0));
  EXPECT_THAT(pixel(7, 6), is_color(dvec3(0), 0));
}

TEST_P(Draws, GlowingPointsOfEverySizeFollowTheirProfile) {
  std::vector<vec4> points;
  std::uniform_real_distribution<float> place(-2.4F, 2.4F);
  points.reserve(60);
  for (int i = 0; i < 60; ++i)
    points.emplace_back(place(random), place(random), place(random), 0.002 * std::pow(1.1, i));
  show_unframed(
      {Points{.positions = add(points, 4), .radius_in_w = true, .glow = true, .sprites = true}});
  for (unsigned i = 0; i < size.width * size.height; ++i) {
    const glm::uvec2 at(i % size.width, i / size.width);
    double light = 0;
    for (const vec4 point : points) {
      const dvec3 center = project(point);
      const double wanted = point.w * focal / center.z;
      const double radius = std::clamp(wanted, 1.5, 31.0);
      const double apart = glm::distance(dvec2(at) + 0.5, dvec2(center)) / radius;
      light += 2 * std::pow(std::min(wanted / radius, 1.0), 2) *
               std::pow(std::max(1 - apart * apart, 0.0), 3);
    }
    ASSERT_THAT(pixel(at.x, at.y), is_color(dvec3(255 * (1 - std::exp(-light))), 1.6)) << i;
  }
}

// In these two tests, the crowd of points barely touches the view, which keeps them quick.

TEST_P(Draws, LargePointsThatTheListHasNoRoomForAreDrawnSmaller) {
  constexpr std::size_t capacity = 524'288;
  const auto radius = static_cast<float>(12 * 4 / focal);
  std::vector<vec4> points(capacity + 300, {seen_at(-12, -12, 0), radius});
  points[capacity - 1] = {seen_at(20, 30, 0), radius};
  points[capacity] = {seen_at(70, 30, 0), radius};
  show_unframed({Points{.positions = add(points, 4),
                        .coloring = {.color = vec3(0, 1, 0)},
                        .radius_in_w = true,
                        .shading = false}});
  for (const auto& [center, pixels] : {std::pair{20, 12}, {70, 8}}) {
    EXPECT_THAT(pixel(center, 30), is_color(dvec3(0, 255, 0), 0));
    EXPECT_THAT(pixel(center, 30 + pixels - 1), is_color(dvec3(0, 255, 0), 0)) << pixels;
    EXPECT_THAT(pixel(center, 30 + pixels + 1), is_color(background, 0)) << pixels;
  }
}

TEST_P(Draws, LargePointsThatWouldFillTooMuchAreDrawnSmaller) {
  // Each is as large as a point can be, and together they would fill 17 billion samples.
  constexpr Extent large{1024, 1024};
  constexpr std::size_t count = 1024;
  constexpr double scale = static_cast<double>(size.height) / large.height;
  const auto at = [&](double x, double y) {
    return vec4((x - 512) * scale * 4 / focal, (512 - y) * scale * 4 / focal, 0, 99);
  };
  std::vector<vec4> points(count, at(-1000, -1000));
  points.back() = at(512, 512);
  show({{.items = {Points{.positions = add(points, 4),
                          .coloring = {.color = vec3(0, 1, 0)},
                          .radius_in_w = true,
                          .shading = false}},
         .framed = false}},
       large);
  // So few points have four samples in each pixel.
  const double radius = std::sqrt(1.5e9 / 4 / count) / 2;
  const glm::ivec4 box = drawn_box();
  for (int side = 0; side < 4; ++side) EXPECT_NEAR(std::abs(box[side] + 0.5 - 512), radius, 1.5);
}

TEST_P(Draws, AllKindsShareOneDepth) {
  // A red wall at z = 0 fills the left half. A bad index and a NaN each drop their own triangle.
  const std::vector<vec3> wall{{0, -9, 0}, {0, 9, 0}, {-90, 0, 0}, {nan, 0, 0}, {9, 0, 0}};
  const std::vector<int> indices{0, 1, 5, 0, 1, 2, 0, -1, 4, 0, 4, 3, 0, 4, INT_MAX};
  const auto pair_at = [&](int row, float radius) {
    return std::vector<vec4>{{seen_at(10, row, 1), radius},
                             {seen_at(30, row, -1), radius},
                             {seen_at(70, row, -1), radius}};
  };
  std::vector<vec4> opaque = pair_at(5, 1e-3F);
  std::ranges::copy(pair_at(16, 0.25F), std::back_inserter(opaque));
  opaque.emplace_back(seen_at(70, 16, -2), 1e-3F);
  std::vector<vec4> glowing = pair_at(28, 0.1F);
  std::ranges::copy(pair_at(42, 0.4F), std::back_inserter(glowing));
  glowing.emplace_back(seen_at(70, 16, -2), 0.12F);
  const std::vector<vec3> line{seen_at(0, 58, -1), seen_at(95, 58, -1), seen_at(0, 53, 1),
                               seen_at(95, 53, 1)};
  show_unframed({Points{.positions = add(glowing, 4),
                        .coloring = {.color = vec3(0, 0, 99)},
                        .radius_in_w = true,
                        .glow = true},
                 Mesh{.positions = add(wall, 3),
                      .indices = add(indices, 1, Scalar::i32),
                      .coloring = {.color = vec3(1, 0, 0)}},
                 Mesh{.primitive = Primitive::lines,
                      .positions = add(line, 3),
                      .coloring = {.color = vec3(1)},
                      .width = 3},
                 Points{.positions = add(opaque, 4),
                        .coloring = {.color = vec3(0, 1, 0)},
                        .radius_in_w = true,
                        .shading = false}});
  const dvec3 red = pixel(20, 10);
  EXPECT_GT(red.r, 200);
  EXPECT_LT(red.g, 10);
  EXPECT_THAT(pixel(90, 32), is_color(background, 0));
  for (const unsigned row : {5, 16}) {
    EXPECT_THAT(pixel(10, row), is_color(dvec3(0, 255, 0), 0));
    EXPECT_THAT(pixel(30, row), is_color(red, 1));
    EXPECT_THAT(pixel(70, row), is_color(dvec3(0, 255, 0), 0));
  }
  for (const unsigned row : {28, 42}) {
    EXPECT_THAT(pixel(10, row), is_color(dvec3(red.r, red.g, 255), 1));
    EXPECT_THAT(pixel(30, row), is_color(red, 1));
    EXPECT_THAT(pixel(70, row), is_color(dvec3(10, 11, 255), 1));
  }
  EXPECT_THAT(pixel(30, 53), is_color(dvec3(255), 0));
  EXPECT_THAT(pixel(30, 58), is_color(red, 1));
  EXPECT_THAT(pixel(70, 58), is_color(dvec3(255), 0));

  const Array first = picture;
  draw();
  EXPECT_EQ(picture, first);
}

TEST_P(Draws, TheCameraFramesAnyDataAndHoldsStill) {
  const auto ring = [](vec3 center, float radius) {
    std::vector<vec3> points(3000);
    for (float angle = 0; vec3& point : points)
      point = center + radius * vec3(std::cos(angle), std::sin(angle), 0), angle += 2.4F;
    points[0] = vec3(1e30F);
    points[1] = vec3(nan);
    return points;
  };
  const Values values = add(ring(vec3(0), 1), 3);
  show({{.items = {Points{.positions = values}}}});
  const glm::ivec4 box = drawn_box();
  EXPECT_NEAR(box.x + box.z, size.width - 1, 1);
  EXPECT_NEAR(box.y + box.w, size.height - 1, 1);
  EXPECT_NEAR(box.w - box.y, 0.9 * size.height, 4);

  // A small change moves the data, and not the camera.
  replace(values, ring({0.1F, 0, 0}, 0.8F));
  EXPECT_NEAR(drawn_box().w - drawn_box().y, 0.8 * (box.w - box.y), 2);
  EXPECT_NEAR(drawn_box().x + drawn_box().z, box.x + box.z + 0.1 * (box.z - box.x), 2);

  for (const auto& [center, radius] :
       {std::pair{vec3(4e6F, -5e6F, 3e6F), 100.0F}, {vec3(0), 1e-20F}, {vec3(0), 1e22F}}) {
    replace(values, ring(center, radius));
    for (int k = 0; k < 4; ++k) EXPECT_NEAR(drawn_box()[k], box[k], 1) << radius;
  }
  simulation->camera.pan({0.125F, 0});
  draw();
  EXPECT_NEAR(drawn_box().x, box.x + 0.125 * size.height, 1);
}

TEST_P(Draws, AFieldSpansItsFiniteValuesAndIsZoomedAtTheCursor) {
  const Values values = add(std::vector<float>{-2, 0, nan, 6, INFINITY, 2}, 1, Scalar::f32, {2, 3});
  bool logarithmic = false;
  show({{.items = {Field{values, {.color_map = gray, .logarithmic = Number([&](const FrameInput&) {
                                                       return logarithmic ? 1.0 : 0.0;
                                                     })}}}}});
  const auto expect_cells = [&](std::array<double, 6> levels) {
    for (unsigned i = 0; i < 6; ++i) {
      for (const unsigned inset : {0, 31})
        EXPECT_THAT(pixel(i % 3 * 32 + inset, i / 3 * 32 + inset), is_color(dvec3(levels.at(i)), 1))
            << i;
    }
  };
  expect_cells({0, 64, 102, 255, 255, 128});
  replace(values, std::vector<float>(6, 7));
  expect_cells({128, 128, 128, 128, 128, 128});
  replace(values, std::vector<float>{-3e38F, 3e38F, 0, 0, 0, 0});
  expect_cells({0, 255, 128, 128, 128, 128});
  logarithmic = true;
  replace(values, std::vector<float>{0.01F, 1, 100, 0, -5, 10});
  expect_cells({0, 128, 255, 0, 0, 191});

  simulation->camera.zoom_at({0.9F, 0.9F}, 1.5F, 30);
  draw();
  expect_cells({191, 191, 191, 191, 191, 191});
  EXPECT_EQ(added.element_at({simulation->configuration().parameters, simulation->camera}, 0,
                             {0.1F, 0.1F}),
            5);
}

TEST_P(Draws, ShrunkenStripesAreEvenAndPlanesAreColors) {
  std::vector<std::uint8_t> stripes(std::size_t{333} * 333);
  for (std::size_t i = 0; i < stripes.size(); ++i) stripes[i] = i % 333 % 2;
  Values planes = add(std::vector<double>{1, 0, 0.5, 0, 0, 1}, 3, Scalar::f64, {1, 2});
  planes.planar = true;
  show({{.items = {Field{add(stripes, 1, Scalar::u8, {333, 333}), {.color_map = gray}}}},
        {.items = {Field{planes}}}});
  for (unsigned x = 1; x < 47; ++x) EXPECT_THAT(pixel(x, 32), is_color(dvec3(127.5), 3)) << x;
  EXPECT_THAT(pixel(24, 2), is_color(background, 0));
  EXPECT_THAT(pixel(60, 32), is_color(dvec3(255, 127.5, 0), 1));
  EXPECT_THAT(pixel(84, 32), is_color(dvec3(0, 0, 255), 0));
}

TEST_P(Draws, APlotShowsASingleSpike) {
  std::vector<float> samples(100001);
  samples[25000] = 1;
  std::fill_n(samples.begin() + 60000, 20000, nan);
  show({{.items = {Plot{add(samples, 1)}}}});
  EXPECT_GT(pixel(24, 2).b, 250);
  EXPECT_THAT(pixel(30, 2), is_color(background, 0));
  EXPECT_GT(pixel(50, 63).b, 250);
  EXPECT_LT(pixel(67, 63).b, 60);
}

class Volumes : public Draws {
 protected:
  /// Shows a function of the place, in a box from -1 to 1, behind which any other items lie.
  void show_volume(glm::uvec3 sides, const std::function<double(dvec3)>& value_at,
                   std::vector<Item> items = {}) {
    std::vector<float> voxels(std::size_t{sides.x} * sides.y * sides.z);
    for (unsigned i = 0; i < voxels.size(); ++i) {
      const dvec3 cell(glm::uvec3(i % sides.x, i / sides.x % sides.y, i / sides.x / sides.y));
      voxels[i] =
          static_cast<float>(value_at((2.0 * (cell + 0.5) / dvec3(sides) - 1.0) * dvec3(1, -1, 1)));
    }
    items.emplace_back(
        Volume{.values = add(voxels, 1, Scalar::f32, {sides.z, sides.y, sides.x}),
               .scale = {.color_map = gray, .low = 0, .high = 1},
               .mode = Number([this](const FrameInput&) { return static_cast<double>(mode_); }),
               .density = 0.3,
               .slices = {-1, 2, 0.5},
               .box = std::array{vec3(-1), vec3(1)}});
    show_unframed(std::move(items));
  }

  void switch_to(VolumeMode mode) {
    mode_ = mode;
    draw();
  }

  /// Integrates the light along a pixel's ray, from z = 1 to `end`, in front of a color.
  static dvec3 composite(const std::function<double(dvec3)>& value_at, unsigned x, unsigned y,
                         double end, dvec3 behind) {
    constexpr int steps = 2000;
    const dvec3 from = seen_at(x, y, 1);
    const dvec3 stride = (dvec3(seen_at(x, y, end)) - from) / double{steps};
    double light = 0;
    double clear = 1;
    for (int k = 0; k < steps; ++k) {
      const double value = value_at(from + (k + 0.5) * stride);
      const double absorbed =
          clear * (1 - std::exp(-0.3 * 7 * value * value * glm::length(stride)));
      light += absorbed * value;
      clear -= absorbed;
    }
    return 255 * light + clear * behind;
  }

 private:
  VolumeMode mode_ = VolumeMode::composite;
};

TEST_P(Volumes, EveryModeMatchesAnAnalyticBlob) {
  const dvec3 center(0.2, 0.1, 0);
  const auto blob = [=](dvec3 p) { return std::exp(-3 * glm::dot(p - center, p - center)); };
  // The second is large enough to be sampled on its planes.
  for (const glm::uvec3 sides : {glm::uvec3(41, 37, 50), glm::uvec3(128, 131, 140)}) {
    show_volume(sides, blob);
    for (const VolumeMode mode :
         {VolumeMode::maximum, VolumeMode::isosurface, VolumeMode::slices, VolumeMode::composite}) {
      switch_to(mode);
      for (unsigned x = 38; x < 64; ++x) {
        SCOPED_TRACE(testing::Message()
                     << sides.x << " voxels, mode " << static_cast<int>(mode) << ", column " << x);
        const dvec3 direction = glm::normalize(dvec3(seen_at(x, 29, 3)) - dvec3(0, 0, 4));
        const double peak = blob(center + glm::cross(direction, center - dvec3(0, 0, 4)));
        if (mode == VolumeMode::composite) {
          EXPECT_THAT(pixel(x, 29), is_color(composite(blob, x, 29, -1, background), 2.5));
        } else if (mode == VolumeMode::maximum) {
          EXPECT_THAT(pixel(x, 29), is_color(dvec3(255 * peak), 2.5));
        } else if (mode == VolumeMode::slices) {
          EXPECT_THAT(pixel(x, 29), is_color(dvec3(255 * blob(seen_at(x, 29, 0))), 2.5));
        } else if (std::abs(peak - 0.5) > 0.01) {
          EXPECT_EQ(pixel(x, 29) != background, peak > 0.5);
        }
      }
    }
  }
}

TEST_P(Volumes, EndAtATriangleInsideThem) {
  const auto even = [](dvec3) { return 0.6; };
  const std::vector<vec3> wall{{0, -9, 0.25}, {0, 9, 0.25}, {-90, 0, 0.25}};
  show_volume({3000, 1, 2}, even,
              {Mesh{.positions = add(wall, 3), .coloring = {.color = vec3(1, 0, 0)}}});
  EXPECT_THAT(pixel(40, 30), is_color(composite(even, 40, 30, 0.25, pixel(2, 30)), 2));
  EXPECT_THAT(pixel(56, 30), is_color(composite(even, 56, 30, -1, background), 2));
}

TEST(DrawKernels, CompileAsCuda) {
  Plan plan;
  const Values cloud{plan.add(Resource{"cloud", Kind::buffer, rgba32f, {100'000'000}})};
  const Values heights{.resource = cloud.resource, .channels = 1, .offset = 1};
  const Values voxels{
      plan.add(Resource{"voxels", Kind::buffer, {Scalar::f16, 1}, {512, 512, 512}})};
  const Values image{plan.add(Resource{"image", Kind::image, rgba16f, {9, 9, 9}})};
  const Values indices{plan.add(Resource{"indices", Kind::buffer, {Scalar::u32, 3}, {9}})};
  add_picture(
      plan, {.atomics64 = true}, {1920, 1080},
      {{.items = {Points{cloud, {heights}}, Points{.positions = cloud, .glow = true},
                  Mesh{.positions = cloud, .indices = indices}, Mesh{Primitive::lines, cloud},
                  Volume{voxels}, Volume{image}, Field{image}}},
       {.items = {Plot{heights}}, .title = "heights"}});
  for (const Kernel& kernel : plan.kernels) {
    const std::string source = kernel_source(plan, kernel, {Language::cuda, Math::fast});
    EXPECT_NO_THROW(compile_cuda(kernel.pass.label, source, 90, Math::fast));
  }
}

INSTANTIATE_TEST_SUITE_P(, Draws, testing::ValuesIn(all_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(, Volumes, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app::draws
