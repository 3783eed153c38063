// Atomics and warp functions on every backend, against sequential code on the host.

#include <gmock/gmock.h>

#include <bit>
#include <format>
#include <numeric>

#include "support/on_backend.hpp"

namespace app {
namespace {

constexpr unsigned threads = 1024;

class Cooperation : public OnEachBackend {
 protected:
  /// Returns a scene that runs a kernel, in blocks of 128 threads, on the buffers words, reals and
  /// wide.
  Scene scene_of(const std::string& kernel, unsigned words) {
    folder.write("scene.toml", std::format(R"(format = 1
buffers.words = {{ type = "uint", size = {} }}
buffers.reals = {{ type = "vec4", size = 16 }}
buffers.wide = {{ type = "uvec2", size = 4 }}
images.picture = {{ type = "rgba8", size = [1, 1] }}
draw.image = "picture"
passes = [{{ name = "k", kernel = "k.kernel", threads = {}, block = 128, update = ["words", "reals", "wide"] }}]
)",
                                           words, threads));
    folder.write("k.kernel", kernel);
    Scene scene = open(folder.path());
    if (const MissingLanguage* missing = scene.broken_language())
      throw std::runtime_error(missing->reason);
    return scene;
  }
};

std::uint32_t hash(std::uint32_t n) { return n * 2654435761U; }

TEST_P(Cooperation, AtomicsLoseNoUpdate) {
  const Scene scene = scene_of(R"(
struct Tally { vec2 range; int count; float sum; };
SHARED(Tally, tally, 1);
SHARED(float, halves, 1);
KERNEL {
  uint n = global_index().x, h = n * 2654435761u;
  float x = float(int(h >> 24) - 100);
  if (local_index() == 0u) {
    Tally none = {vec2(1e9f, -1e9f), 0, 0.0f};
    tally[0] = none;
    halves[0] = 0.0f;
  }
  sync_block();
  atomic_or(words[0], 1u << n % 31u);
  atomic_xor(words[1], h);
  atomic_and(words[2], h);
  atomic_add(words[3], atomic_exchange(words[4], n));
  if (atomic_compare_swap(words[5], 0u, n + 1u) == 0u) atomicAdd(words[6], 1);
  atomic_add(reals[1].y, atomic_add(reals[0].x, 1.0f));
  atomic_min(reals[0].y, x);
  atomic_max(reals[0].z, n == 9u ? uintBitsToFloat(0x7fc00000u) : x);
  atomic_add(reals[1].x, atomic_exchange(reals[0].w, 2.0f));
  atomic_min(tally[0].range.x, x);
  atomic_max(tally[0].range.y, x);
  atomic_add(tally[0].count, 1);
  atomic_add(tally[0].sum, x);
  atomic_add(halves[0], 0.5f);
  atomic_add64(wide[0], uvec2(h, n));
  atomic_max64(wide[1], uvec2(h, n % 7u << 29));
  if (atomic_min64(wide[2], uvec2(h, 1u)).y != 0u) atomic_add(words[7], 1u);
  if (n < 2u) wide[3][n] = wide[2].x + n + 5u;
  sync_block();
  Tally all = tally[0];
  if (local_index() == 0u)
    reals[8u + block_index().x] = vec4(all.range.x, all.range.y, all.sum, float(all.count) + halves[0]);
})",
                               8);
  Simulation simulation = start(scene);
  simulation.step();
  std::uint32_t parity = 0;
  std::uint64_t sum = 0;
  std::uint64_t highest = 0;
  std::vector<double> values;
  for (std::uint32_t n = 0; n < threads; ++n) {
    parity ^= hash(n);
    sum += std::uint64_t{n} << 32 | hash(n);
    highest = std::max(highest, std::uint64_t{n % 7} << 61 | hash(n));
    values.push_back((hash(n) >> 24) - 100.0);
  }
  constexpr unsigned all_indices = threads * (threads - 1) / 2;
  const Array words = simulation.read("words");
  EXPECT_EQ(words.at(0), 0x7fffffff);
  EXPECT_EQ(words.at(1), parity);
  EXPECT_EQ(words.at(2), 0);
  EXPECT_EQ(words.at(3) + words.at(4), all_indices);
  EXPECT_EQ(words.at(6), 1);
  EXPECT_EQ(words.at(7), 0);

  const Array reals = simulation.read("reals");
  const auto element = [&](std::size_t i) {
    return std::array{reals.at(4 * i), reals.at(4 * i + 1), reals.at(4 * i + 2),
                      reals.at(4 * i + 3)};
  };
  EXPECT_THAT(element(0), testing::ElementsAre(threads, -100, 155, 2));
  EXPECT_THAT(element(1), testing::ElementsAre(2 * (threads - 1), all_indices, 0, 0));
  for (std::size_t block = 0; block < 8; ++block) {
    const auto own = std::span(values).subspan(128 * block, 128);
    EXPECT_THAT(element(8 + block),
                testing::ElementsAre(std::ranges::min(own), std::ranges::max(own),
                                     std::reduce(own.begin(), own.end()), 192));
  }

  const Array wide = simulation.read("wide");
  const auto number = [&](std::size_t i) {
    return static_cast<std::uint64_t>(wide.at(2 * i + 1)) << 32 |
           static_cast<std::uint64_t>(wide.at(2 * i));
  };
  EXPECT_EQ(number(0), sum);
  EXPECT_EQ(number(1), highest);
  EXPECT_EQ(number(2), 0);
  EXPECT_EQ(number(3), 0x600000005);
}

TEST_P(Cooperation, AtomicsKeepEveryBitOfADouble) {
  folder.write("scene.toml", R"(format = 1
buffers = { total = { type = "double", size = 2 }, dots = { type = "vec4", size = 1 } }
passes = [{ name = "k", kernel = "k.kernel", threads = 256, update = "total" }]
draw.points = "dots")");
  folder.write("k.kernel", R"(KERNEL {
  atomic_add(total[0], 1.0lf + 1.0lf / 1073741824.0lf);
  atomic_max(total[1], double(local_index()) + 0.1lf);
})");
  const Scene scene = open(folder.path());
  Simulation simulation = start(scene);
  simulation.step();
  const Array total = simulation.read("total");
  EXPECT_EQ(total.at(0), 256 + 0x1p-22);
  EXPECT_EQ(total.at(1), 255.1);
}

TEST_P(Cooperation, WarpFunctionsSeeEveryLane) {
  using Warp = std::span<const std::uint32_t>;
  using Expected = std::uint32_t (*)(Warp, std::size_t);
  static constexpr auto sum = [](Warp warp, std::uint32_t mask = ~0U) {
    return std::transform_reduce(warp.begin(), warp.end(), 0U, std::plus{},
                                 [&](std::uint32_t u) { return u & mask; });
  };
  static constexpr auto votes = [](std::uint32_t u) { return u % 5 == 0; };
#define RESULT(...)                                  \
  [](Warp warp, [[maybe_unused]] std::size_t lane) { \
    return static_cast<std::uint32_t>(__VA_ARGS__);  \
  }
  const std::vector<std::pair<std::string, Expected>> cases{
      {"shuffle_xor(u, 5u)", RESULT(warp[(lane ^ 5) % warp.size()])},
      {"shuffle_up(uvec2(0u, u), 3u).y", RESULT(warp[lane < 3 ? lane : lane - 3])},
      {"shuffle_down(int(u), 2)", RESULT(warp[lane + 2 < warp.size() ? lane + 2 : lane])},
      {"warp_any(u % 5u == 0u)", RESULT(std::ranges::any_of(warp, votes))},
      {"warp_all(u % 5u != 0u)", RESULT(std::ranges::none_of(warp, votes))},
      {"ballot_count(ballot(u % 5u == 0u))", RESULT(std::ranges::count_if(warp, votes))},
      {"ballot_count(~ballot(false))", RESULT(warp.size())},
      {"ballot_count_below(ballot(u % 5u == 0u))",
       RESULT(std::ranges::count_if(warp.first(lane), votes))},
      {"min(ballot_first(ballot(u % 5u == 0u)), WARP_SIZE)",
       RESULT(std::ranges::find_if(warp, votes) - warp.begin())},
      {"warp_sum(u)", RESULT(sum(warp))},
      {"warp_sum(vec2(float(u & 255u))).y", RESULT(sum(warp, 255))},
      {"warp_min(u)", RESULT(std::ranges::min(warp))},
      {"warp_max(float(u >> 8))", RESULT(std::ranges::max(warp) >> 8)},
      {"warp_inclusive_sum(u)", RESULT(sum(warp.first(lane + 1)))},
      {"warp_exclusive_sum(u)", RESULT(sum(warp.first(lane)))},
      {"warp_exclusive_sum(float(u & 255u))", RESULT(sum(warp.first(lane), 255))}};
#undef OF
  std::string kernel = R"(KERNEL {
  uint n = block_index().x * 128u + warp_index() * WARP_SIZE + lane_index(), u = n * 2654435761u;
)";
  for (std::size_t row = 0; row < cases.size(); ++row)
    kernel += std::format("words[{}u + n] = uint({});\n", row * threads, cases[row].first);
  const Scene scene = scene_of(kernel + "}", static_cast<unsigned>(threads * cases.size()));
  Simulation simulation = start(scene);
  simulation.step();
  const Array words = simulation.read("words");
  std::vector<std::uint32_t> values(threads);
  for (std::uint32_t n = 0; n < threads; ++n) values[n] = hash(n);
  const std::size_t size = simulation.device().warp_size;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    for (std::size_t n = 0; n < threads; ++n) {
      ASSERT_EQ(words.at(row * threads + n),
                cases[row].second(Warp(values).subspan(n / size * size, size), n % size))
          << cases[row].first << " in thread " << n;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, Cooperation, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app
