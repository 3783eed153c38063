// The Data view's passes on every backend, against sums that the host takes in extended precision.

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "data/struct_type.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/on_backend.hpp"
#include "support/text.hpp"
#include "tools/inspect/data_passes.hpp"

namespace app {
namespace {

using testing::NanSensitiveDoubleEq;
using testing::Pointwise;

class DataView : public OnEachBackend {
 protected:
  static void look_at(Simulation& simulation, const DataPictureChoice& choice) {
    Configuration next = simulation.configuration();
    next.instruments.extension = data_extension(choice, std::make_shared<DataPictureStyle>());
    simulation.reconfigure(next);
    simulation.redraw();
  }
  static const DataPasses& passes_of(Simulation& simulation) {
    return std::any_cast<const DataPasses&>(simulation.extension());
  }

  static DataAnswer ask(Simulation& simulation, const DataQuery& query) {
    const auto& passes = std::any_cast<const DataPasses&>(simulation.extension());
    return passes.reader.read(simulation.backend(), simulation.device(), query, [&](Frame& frame) {
      const Camera camera = draws::first_camera({});
      if (passes.picture)
        passes.picture->record({simulation.configuration().parameters, camera}, frame);
    });
  }
};

/// Returns the numbers of a series in a whole resource's array.
std::vector<double> numbers_of(const Series& series, Array array) {
  array.scalar = series.scalar;
  std::vector<double> numbers(series.size.volume() * series.channels);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] =
        array.at(i / series.channels * series.stride + series.first_channel + i % series.channels);
  }
  return numbers;
}

void expect_statistics(const Statistics& found, std::vector<double> numbers) {
  EXPECT_EQ(found.nans, std::erase_if(numbers, [](double each) { return std::isnan(each); }));
  EXPECT_EQ(found.infinities, std::erase_if(numbers, [](double each) { return std::isinf(each); }));
  if (numbers.empty()) {
    EXPECT_TRUE(std::isnan(found.min) && std::isnan(found.max) && std::isnan(found.mean));
    return;
  }
  std::ranges::sort(numbers);
  EXPECT_EQ(found.min, numbers.front());
  EXPECT_EQ(found.max, numbers.back());
  const auto mean =
      static_cast<double>(std::accumulate(numbers.begin(), numbers.end(), 0.0L) / numbers.size());
  EXPECT_NEAR(found.mean, mean, 1e-15 * std::max(-found.min, found.max));
  // A number within a rounding error of an edge may fall on either side of it.
  const auto count_below = [&](long double bins) {
    return std::ranges::lower_bound(numbers, found.first_edge + bins * found.bin_width) -
           numbers.begin();
  };
  double counted = 0;
  for (std::size_t bin = 1; bin <= found.histogram.size(); ++bin) {
    counted += found.histogram[bin - 1];
    ASSERT_GE(counted, count_below(bin - 1e-4L)) << bin;
    ASSERT_LE(counted, count_below(bin + 1e-4L)) << bin;
  }
  EXPECT_EQ(counted, numbers.size());
}

Plan plan_with_every_type(const Setup& /*setup*/) {
  using enum Scalar;
  Plan plan;
  std::mt19937 random(5);
  const auto add = [&](Kind kind, ElementFormat format, const ArrayShape& shape,
                       const std::function<double()>& make = {}) {
    Resource resource{std::format("r{}", plan.resources.size()), kind, format, shape, Role::state};
    Array array(format.scalar, resource.array_shape());
    // Random bits cover denormals, NaNs, infinities and the ends of every type's range.
    std::ranges::generate(array.as<std::uint8_t>(),
                          [&] { return static_cast<std::uint8_t>(random()); });
    for (std::size_t i = 0; make && i < array.size(); ++i) array.set(i, make());
    resource.initial = [array] { return array; };
    return plan.add(std::move(resource));
  };
  const auto around = [&](double center, double spread) {
    return [=, &random] { return std::normal_distribution(center, spread)(random); };
  };
  for (unsigned channels = 0; const Scalar scalar : {u8, f16, f32, i32, u32, f64})
    add(Kind::buffer, {scalar, 1 + (channels++ + 2) % 4}, {1667});
  add(Kind::buffer, r32f, {301, 1000}, around(1000, 0.01));
  add(Kind::buffer, {f64, 1}, {500}, around(1, 1e-12));
  add(Kind::buffer, {f64, 1}, {500}, around(0, 1e-315));
  add(Kind::buffer, {i32, 1}, {3, 4, 50}, [&] { return -2e9 + static_cast<double>(random() % 7); });
  for (const double only : {0.0, -2.5, std::nan(""), std::numeric_limits<double>::infinity()})
    add(Kind::buffer, r32f, {1}, [=] { return only; });
  const StructType* const body = &lay_out_struct(
      "Body", {{"flag", u8}, {"place", f32, 3}, {"mass", f64}, {"links", i32, 1, 5}});
  add(Kind::buffer, {u32, static_cast<unsigned>(body->size / 4), body}, {99});
  const auto with_nans = [&] { return random() % 9 == 0 ? std::nan("") : 1 + around(0, 0.1)(); };
  add(Kind::image, rgba16f, {17, 33}, with_nans);
  add(Kind::image, rg32f, {5, 6, 7}, with_nans);
  plan.display = add(Kind::image, rgba8, {24, 32});
  plan.record = [](const FrameInput& /*input*/, Frame& /*frame*/) {};
  return plan;
}

TEST_P(DataView, MeasuresAndSamplesEveryType) {
  const Scene scene{.name = "types", .plan = plan_with_every_type};
  Simulation simulation = start(scene);
  look_at(simulation, {.display = DataDisplay::table});
  const DataPasses& passes = passes_of(simulation);
  ASSERT_EQ(passes.series.size(), 21);
  DataQuery query;
  for (const Series& series : passes.series) {
    query.measured.push_back(series);
    if (series.channels > 1) query.measured.push_back(series.part(series.channels - 1));
  }
  for (const Series& series : query.measured) {
    const Size3 size = series.size;
    const unsigned columns = std::min(size.x, 5U);
    const unsigned rows = std::min(size.y, 3U);
    query.regions.push_back(
        {series, size.volume() - std::size_t{rows - 1} * size.x - columns, columns, rows});
  }
  const DataAnswer answer = ask(simulation, query);
  for (std::size_t i = 0; i < query.measured.size(); ++i) {
    const Region& region = query.regions[i];
    const Series& series = region.series;
    SCOPED_TRACE(series.name + ", " + series.type);
    const std::vector<double> numbers =
        numbers_of(series, simulation.plan().resources[series.resource].initial());
    expect_statistics(answer.statistics[i], numbers);
    std::vector<double> corner;
    for (std::size_t row = 0; row < region.rows; ++row) {
      const std::size_t first = (region.first_element + row * series.size.x) * series.channels;
      std::copy_n(&numbers[first], region.columns * series.channels, std::back_inserter(corner));
    }
    EXPECT_THAT(answer.regions[i], Pointwise(NanSensitiveDoubleEq(), corner));
  }
  EXPECT_EQ(find_series(passes.series, "r14.links[4]").value_or(Series{}).first_channel, 14);
}

TEST_P(DataView, SeesTheLatestFrameAndChangesNothing) {
  const Scene scene = open(TANDEM_SOURCE "/assets/scenes/reaction-diffusion");
  const std::vector<Setting> small{{"width", 50}, {"height", 40}};
  Simulation watched = start(scene, small);
  Simulation alone = start(scene, small);
  const std::size_t kernels = watched.plan().kernels.size();
  watched.step();
  alone.step();
  look_at(watched, {"cells.g", DataDisplay::picture, {96, 64}});
  const DataPasses& passes = passes_of(watched);
  ASSERT_TRUE(passes.picture.has_value()) << passes.obstacle;
  for (int step = 0; step < 3; ++step) {
    watched.step();
    alone.step();
    const DataAnswer answer = ask(watched, {passes.series});
    for (std::size_t i = 0; const std::string& name : alone.dumpable()) {
      expect_statistics(answer.statistics.at(i), numbers_of(passes.series.at(i), alone.read(name)));
      ++i;
    }
    EXPECT_EQ(watched.read_picture(), alone.read_picture());
  }
  Configuration closed = watched.configuration();
  closed.instruments = {};
  watched.reconfigure(closed);
  EXPECT_EQ(watched.plan().kernels.size(), kernels);
  EXPECT_EQ(watched.read("cells"), alone.read("cells"));
}

TEST_P(DataView, MeasuresWhatGraphicsDrew) {
  Simulation simulation = start(find_named(built_in_scenes(), "waves", "scene"));
  look_at(simulation, {.display = DataDisplay::table});
  const DataPasses& passes = passes_of(simulation);
  const Series image = find_series(passes.series, "image").value_or(Series{});
  ASSERT_EQ(image.name, "image");
  for (int step = 0; step < 3; ++step) {
    simulation.step();
    const DataAnswer answer = ask(simulation, {{image}});
    expect_statistics(answer.statistics[0], numbers_of(image, simulation.read_picture()));
  }
}

TEST(DataSeries, AFlatBufferHasTheShapeOfItsFile) {
  Plan plan;
  plan.add(Resource{"values", Kind::buffer, {Scalar::u8, 1}, {60}});
  const Series series = list_series(plan, {{"values", {4, 5, 3}}}).at(0);
  EXPECT_EQ(series.describe_size(), "5 × 4");
  EXPECT_EQ(series.stride, 3);
  EXPECT_EQ(series.part(2).name + series.describe_element(7), "values.z[2, 1]");
}

INSTANTIATE_TEST_SUITE_P(On, DataView, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app
