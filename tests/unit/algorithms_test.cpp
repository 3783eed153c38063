// Scan, sort and reduce against the standard library and float64, on every backend.

#include "plan/algorithms.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "scenes/builtin/reference.hpp"
#include "support/errors.hpp"
#include "support/on_backend.hpp"
#include "tools/verify/trial.hpp"

namespace app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// These lie on both sides of the tile sizes of every kind of device.
constexpr std::array<std::size_t, 8> lengths{1, 2, 255, 1024, 1025, 4096, 8193, 70001};

class Algorithms : public OnEachBackend {
 protected:
  Algorithms() {
    plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {1, 1}, Role::output});
  }

  DeviceTraits device() { return open_backend(*GetParam(), devices); }

  ResourceId buffer(
      ElementFormat format, std::size_t length,
      const std::function<double()>& next = [] { return 7; }) {
    return add({"given", Kind::buffer, format, {length}, Role::state}, next);
  }
  ResourceId add(const Resource& resource, const std::function<double()>& next) {
    Array array(resource.format.scalar, resource.array_shape());
    for (std::size_t i = 0; i < array.size(); ++i) array.set(i, next());
    const ResourceId id = plan.add(resource);
    given[id] = std::move(array);
    return id;
  }
  std::function<double()> integers(std::int64_t least, std::int64_t most) {
    return [=, this] {
      return static_cast<double>(std::uniform_int_distribution(least, most)(random));
    };
  }

  /// Runs two frames from the same data, so that the second meets used scratch buffers.
  void run() {
    backend = GetParam()->create(devices, plan, {});
    for (int turn = 0; turn < 2; ++turn) {
      for (const auto& [id, array] : given) backend->write(id, array);
      Frame frame(plan, device().max_grid);
      for (const Algorithm& algorithm : algorithms) algorithm.record(frame);
      backend->run(frame);
    }
  }
  std::vector<double> result(ResourceId id) { return to_doubles(backend->read(id)); }

  /// Sorts the keys with their indices as values, and compares both with a stable sort by `order`.
  void expect_sorted(const std::vector<ResourceId>& all_keys, unsigned bits,
                     const std::function<double(double)>& order) {
    std::vector<ResourceId> all_values;
    for (const ResourceId keys : all_keys) {
      all_values.push_back(
          buffer({Scalar::u32, 1}, given[keys].size(), [i = 0]() mutable { return i++; }));
      algorithms.push_back(add_sort(plan, device(), "order", keys, all_values.back(), bits));
    }
    run();
    for (std::size_t n = 0; n < all_keys.size(); ++n) {
      const Array& keys = given[all_keys[n]];
      std::vector<double> ranks = to_doubles(keys);
      std::ranges::transform(ranks, ranks.begin(), order);
      std::vector<std::uint32_t> expected(keys.size());
      std::iota(expected.begin(), expected.end(), 0);
      std::ranges::stable_sort(expected, {}, [&](std::uint32_t i) { return ranks[i]; });
      EXPECT_TRUE(std::ranges::equal(backend->read(all_values[n]).as<std::uint32_t>(), expected))
          << "the order of " << keys.size() << " keys";
      for (std::uint32_t& i : expected) i = keys.as<std::uint32_t>()[i];
      EXPECT_TRUE(std::ranges::equal(backend->read(all_keys[n]).as<std::uint32_t>(), expected))
          << "the bits of " << keys.size() << " keys";
    }
  }

  Plan plan;
  std::map<ResourceId, Array> given;
  std::vector<Algorithm> algorithms;
  std::unique_ptr<Backend> backend;
  std::mt19937_64 random{17};  // NOLINT(bugprone-random-generator-seed): runs must repeat.
};

TEST_P(Algorithms, AScanOfAnyLengthIsExactAndALongerTargetGetsTheTotal) {
  constexpr ElementFormat ints{Scalar::i32, 1};
  std::vector<std::pair<ResourceId, ResourceId>> pairs;
  for (const std::size_t length : lengths) {
    const ResourceId from = buffer(ints, length, integers(-1000, 1000));
    pairs.emplace_back(from, buffer(ints, length + (length == 255 ? 9000 : length % 2)));
  }
  // This is long enough for a block to take several tiles.
  const std::size_t longest = device().device_class == DeviceClass::software ? 1100001 : 4300001;
  const ResourceId in_place = buffer(ints, longest, integers(-9, 9));
  pairs.emplace_back(in_place, in_place);
  for (const auto& [from, to] : pairs)
    algorithms.push_back(add_scan(plan, device(), "offsets", from, to));
  run();
  for (const auto& [from, to] : pairs) {
    std::vector<double> expected = to_doubles(given[from]);
    expected.resize(given[to].size());
    std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), 0.0);
    EXPECT_TRUE(result(to) == expected) << given[from].size() << " elements";
  }
}

TEST_P(Algorithms, AScanAndASumOfFloatVectorsStayCloseToFloat64) {
  const ResourceId from = buffer(rgba32f, 70001, [&] { return integers(0, 1 << 24)() / 1e7; });
  const ResourceId sums = buffer(rgba32f, 70002);
  const ResourceId total = buffer(rgba32f, 1);
  algorithms = {add_scan(plan, device(), "sums", from, sums),
                add_reduce(plan, device(), "total", from, total, ReduceOp::sum)};
  run();
  std::vector<double> expected(4);
  for (std::size_t i = 0; i < given[from].size(); ++i)
    expected.push_back(expected[i] + given[from].at(i));
  const std::vector<double> found = result(sums);
  for (std::size_t i = 0; i < expected.size(); ++i)
    ASSERT_NEAR(found[i], expected[i], 1e-6 * expected[i]) << i;
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_NEAR(result(total)[i] / expected[expected.size() - 4 + i], 1, 1e-6);
}

TEST_P(Algorithms, AMinimumAndAMaximumOfAnyLengthIgnoreNaN) {
  std::vector<std::array<ResourceId, 3>> cases;
  for (const std::size_t length : lengths) {
    const ResourceId from = buffer(r32f, length, integers(5, 1 << 20));
    if (length > 1) given[from].set(0, NAN);
    const auto& [_, least, most] =
        cases.emplace_back(std::array{from, buffer(r32f, 1), buffer(r32f, 1)});
    algorithms.push_back(add_reduce(plan, device(), "least", from, least, ReduceOp::min));
    algorithms.push_back(add_reduce(plan, device(), "most", from, most, ReduceOp::max));
  }
  run();
  for (const auto& [from, least, most] : cases) {
    std::vector<double> numbers = to_doubles(given[from]);
    std::erase_if(numbers, [](double number) { return std::isnan(number); });
    EXPECT_THAT(result(least), ElementsAre(std::ranges::min(numbers)));
    EXPECT_THAT(result(most), ElementsAre(std::ranges::max(numbers)));
  }
}

TEST_P(Algorithms, ImagesAndVolumesAreReducedToo) {
  const ResourceId image =
      add({"image", Kind::image, r32f, {67, 131}, Role::state}, integers(0, 9));
  const ResourceId volume =
      add({"volume", Kind::image, rg32f, {3, 5, 7}, Role::state}, integers(0, 9));
  const ResourceId one = buffer(r32f, 1);
  const ResourceId two = buffer(rg32f, 1);
  algorithms = {add_reduce(plan, device(), "one", image, one, ReduceOp::sum),
                add_reduce(plan, device(), "two", volume, two, ReduceOp::sum)};
  run();
  for (const auto& [from, to] : {std::pair{image, one}, std::pair{volume, two}}) {
    std::vector<double> expected(given[to].size());
    for (std::size_t i = 0; i < given[from].size(); ++i)
      expected[i % expected.size()] += given[from].at(i);
    EXPECT_EQ(result(to), expected);
  }
}

TEST_P(Algorithms, ASortOfAnyLengthIsStable) {
  constexpr ElementFormat uints{Scalar::u32, 1};
  std::vector<ResourceId> keys{buffer(uints, 9001, integers(UINT32_MAX - 2, UINT32_MAX)),
                               buffer(uints, 9001, integers(5, 5))};
  for (const std::size_t length : lengths)
    keys.push_back(buffer(uints, length, integers(0, UINT32_MAX)));
  expect_sorted(keys, 32, std::identity());
}

TEST_P(Algorithms, NegativeKeysComeFirstAndNaNComesLast) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr std::array<double, 8> edges{0.0, -0.0, nan, -nan, HUGE_VAL, -HUGE_VAL, 1e-30, -3e38};
  const ResourceId floats = buffer(r32f, 5003, [&] {
    return random() % 4 == 0 ? edges.at(random() % edges.size()) : integers(-9999, 9999)() / 7;
  });
  const ResourceId ints = buffer({Scalar::i32, 1}, 5003, integers(INT32_MIN, INT32_MAX));
  expect_sorted({floats, ints}, 32,
                [](double key) { return std::isnan(key) ? 1e301 : std::min(key, 1e300); });
}

TEST_P(Algorithms, FewerBitsCompareOnlyTheLowOnesAndValuesAreOptional) {
  constexpr ElementFormat uints{Scalar::u32, 1};
  const ResourceId alone = buffer(uints, 5003, integers(0, 31));
  algorithms.push_back(add_sort(plan, device(), "alone", alone, std::nullopt, 5));
  expect_sorted({buffer(uints, 9001, integers(0, UINT32_MAX))}, 19,
                [](double key) { return std::fmod(key, 1 << 19); });
  std::vector<double> expected = to_doubles(given[alone]);
  std::ranges::sort(expected);
  EXPECT_EQ(result(alone), expected);
}

TEST_P(Algorithms, TheWaterExampleFindsEveryNeighbor) {
  const Scene scene = open(TANDEM_SOURCE "/assets/scenes/sph");
  Simulation simulation = start(scene, {{"side", 10}, {"substeps", 5}});
  simulation.step();
  const State state = lasting_state(simulation);
  const Array& places = state.at("places");
  constexpr double reach = 0.2;
  int compared = 0;
  for (std::size_t i = 0; i < places.size(); i += 4) {
    // Walls add to the density of the particles near them.
    if (places.at(i) < reach - 1.2 || places.at(i + 1) < reach - 0.8 ||
        std::abs(places.at(i + 2)) > 0.5 - reach)
      continue;
    double density = 0;
    for (std::size_t j = 0; j < places.size(); j += 4) {
      const auto offset = [&](std::size_t axis) {
        return places.at(i + axis) - places.at(j + axis);
      };
      const double q = std::min(std::hypot(offset(0), offset(1), offset(2)) / reach, 1.0);
      density += std::pow(1 - q, 4) * (1 + 4 * q) / 2.4747;
    }
    ASSERT_NEAR(state.at("motions").at(i + 3), density, 1e-5) << i / 4;
    ++compared;
  }
  EXPECT_GT(compared, 300);
}

INSTANTIATE_TEST_SUITE_P(On, Algorithms, testing::ValuesIn(all_backends()), backend_name);

TEST(AlgorithmInputs, UnsuitableResourcesAreRefusedByName) {
  Plan plan;
  const ResourceId few = plan.add(Resource{"few", Kind::buffer, r32f, {3}});
  const ResourceId many = plan.add(Resource{"many", Kind::buffer, r32f, {4}});
  const ResourceId wide = plan.add(Resource{"wide", Kind::buffer, rgba32f, {4}});
  const auto refused = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
  EXPECT_THAT([&] { add_scan(plan, {}, "x", many, few); }, refused("'few' has 3 elements"));
  EXPECT_THAT([&] { add_scan(plan, {}, "x", many, wide); }, refused("'wide' is a buffer of vec4"));
  EXPECT_THAT([&] { add_reduce(plan, {}, "x", wide, few, {}); }, refused("buffer of vec4"));
  EXPECT_THAT([&] { add_sort(plan, {}, "x", many, few); }, refused("one value for each key"));
  EXPECT_THAT([&] { add_sort(plan, {}, "x", wide, {}); }, refused("'wide' is a buffer of vec4"));
  EXPECT_THAT([&] { add_sort(plan, {}, "x", many, {}, 9); }, refused("only integer keys"));
}

}  // namespace
}  // namespace app
