#include <tandem/handle.hpp>

#include <numeric>
#include <random>

#include "interop/support.hpp"
#include "request.hpp"

namespace tandem::test {
namespace {

using testing::ElementsAre;
using viewer::Source;
namespace protocol = detail::protocol;

/// Returns the packed array, after checking that the kernel's own code agrees with the host's.
template <class To>
std::vector<To> packed(ArrayView array, protocol::Part part = protocol::values) {
  array.on_host = true;
  const Source source(array, part);
  std::vector<To> by_rows(source.bytes() / sizeof(To));
  std::vector<To> by_threads(by_rows.size());
  source.copy_on_host(by_rows.data());
  for (std::uint32_t thread = 0; thread < by_rows.size() + 256; ++thread)
    viewer::gather_element(source.gather(), thread, by_threads.data());
  EXPECT_EQ(by_rows, by_threads);
  return by_rows;
}

template <class To, class From>
std::vector<To> converted(std::vector<From> values, protocol::Part part = protocol::values) {
  return packed<To>(ArrayView(values.data(), {std::ssize(values)}), part);
}

/// A view of the numbers from 0, sliced, reversed, broadcast and transposed at random.
struct RandomView {
  explicit RandomView(std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % limit); };
    std::int64_t size = 1;
    for (std::int64_t axis = below(6); axis > 0; --axis) {
      const std::int64_t extent = 1 + below(4);
      const std::int64_t step = below(2) == 0 ? 1 : below(5) - 2;
      const std::int64_t place = below(2) == 0 ? 0 : below(static_cast<int>(shape.size()) + 1);
      shape.insert(shape.begin() + place, extent);
      steps.insert(steps.begin() + place, step * size);
      if (step < 0) first -= step * size * (extent - 1);
      size *= std::max<std::int64_t>(std::abs(step), 1) * extent;
    }
    numbers.resize(static_cast<std::size_t>(size));
    std::iota(numbers.begin(), numbers.end(), 0);
    list(0, first);
  }

  [[nodiscard]] ArrayView in(const std::int64_t* copy_of_numbers) const {
    ArrayView array(copy_of_numbers + first, shape);
    for (const std::int64_t step : steps) array.strides.push_back(8 * step);
    return array;
  }

  void list(std::size_t axis, std::int64_t number) {
    if (axis == shape.size()) return expected.push_back(static_cast<double>(number));
    for (std::int64_t i = 0; i < shape[axis]; ++i) list(axis + 1, number + i * steps[axis]);
  }

  std::vector<std::int64_t> numbers;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> steps;
  std::int64_t first = 0;
  std::vector<double> expected;
};

TEST(Packing, FollowsAnyStrides) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const RandomView view(random);
    ASSERT_EQ(packed<double>(view.in(view.numbers.data())), view.expected) << trial;
    // These need no conversion, so whole rows are copied.
    const std::vector<double> doubles(view.numbers.begin(), view.numbers.end());
    ArrayView array = view.in(reinterpret_cast<const std::int64_t*>(doubles.data()));
    array.type = ElementType::float64;
    ASSERT_EQ(packed<double>(array), view.expected) << trial;
  }
}

TEST(Packing, KeepsTheValuesOfEveryType) {
  using std::int16_t, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;
  EXPECT_THAT((converted<int32_t, std::int8_t>({-128, 127})), ElementsAre(-128, 127));
  EXPECT_THAT((converted<int32_t, int16_t>({-32768, 5})), ElementsAre(-32768, 5));
  EXPECT_THAT((converted<uint32_t, std::uint16_t>({65535, 1})), ElementsAre(65535, 1));
  EXPECT_THAT((converted<std::uint8_t, std::uint8_t>({255, 0})), ElementsAre(255, 0));
  EXPECT_THAT((converted<double, int64_t>({-(int64_t{1} << 53), 3})), ElementsAre(-0x1p53, 3));
  EXPECT_THAT((converted<double, uint64_t>({uint64_t{1} << 63})), ElementsAre(0x1p63));
  const std::array<std::uint16_t, 2> bfloats{0x3fc0, 0xc120};
  EXPECT_THAT(packed<float>({bfloats.data(), ElementType::bfloat16, {2}}), ElementsAre(1.5, -10));
  const std::array<bool, 2> flags{true, false};
  EXPECT_THAT(packed<int32_t>({flags.data(), {2}}), ElementsAre(1, 0));
  const std::array<float3, 1> vectors{{{1, 2, 3}}};
  EXPECT_THAT(packed<float>({vectors.data(), {1}}), ElementsAre(1, 2, 3));
}

TEST(Packing, IndicesThatDoNotFitStayOutOfRange) {
  constexpr std::uint32_t none = 0xffff'ffff;
  EXPECT_THAT((converted<std::uint32_t, std::int64_t>({7, -5, (std::int64_t{1} << 32) + 1},
                                                      protocol::faces)),
              ElementsAre(7, none, none));
  EXPECT_THAT((converted<std::uint32_t, std::int8_t>({7, -1}, protocol::faces)),
              ElementsAre(7, none));
  EXPECT_THAT((converted<std::uint32_t, std::uint8_t>({200}, protocol::faces)), ElementsAre(200));
}

TEST(Packing, PutsPositionsAndColorsInRows) {
  std::vector<float> planes(15);
  std::iota(planes.begin(), planes.end(), 0.0F);
  const ArrayView columns(planes.data(), {3, 5});
  const viewer::Request request = viewer::make_request(columns, {.colors = columns}, {});
  for (const protocol::Part part : {protocol::values, protocol::colors}) {
    EXPECT_THAT(request.contents.parts[part].shape, ElementsAre(5, 3, 0, 0, 0, 0, 0, 0));
    std::vector<float> rows(15);
    if (const auto& source = request.sources[part]) source->copy_on_host(rows.data());
    EXPECT_THAT(rows, ElementsAre(0, 5, 10, 1, 6, 11, 2, 7, 12, 3, 8, 13, 4, 9, 14));
  }
}

TEST(Packing, FollowsAnyStridesOnTheDevice) {
  SKIP_WITHOUT_CUDA();
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const RandomView view(random);
    std::vector<double> found(view.expected.size());
    UniqueMemory from;
    UniqueMemory to;
    check(cudaMalloc(from.put(), 8 * view.numbers.size()));
    check(cudaMalloc(to.put(), 8 * found.size()));
    check(cudaMemcpy(from.get(), view.numbers.data(), 8 * view.numbers.size(), cudaMemcpyDefault));
    Source(view.in(static_cast<const std::int64_t*>(from.get())), protocol::values)
        .copy_on_device(to.get());
    check(cudaMemcpy(found.data(), to.get(), 8 * found.size(), cudaMemcpyDefault));
    ASSERT_EQ(found, view.expected) << trial;
  }
}

}  // namespace
}  // namespace tandem::test
