#include "tools/verify/comparison.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "tools/verify/arrays.hpp"

namespace app {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Array filled(Scalar scalar, const ArrayShape& shape, double value) {
  Array array(scalar, shape);
  for (std::size_t i = 0; i < array.size(); ++i) array.set(i, value);
  return array;
}

Array with(Array array, std::size_t index, double value) {
  array.set(index, value);
  return array;
}

/// The names and notes of the measures that fail.
std::string failures(const Array& actual, const Array& expected, const ResourceTolerance& own = {},
                     Role role = Role::state) {
  const auto channels = static_cast<unsigned>(actual.shape.size() > 1 ? actual.shape.back() : 1);
  std::string text;
  for (const Measure& measure :
       compare_arrays(actual, expected, {"a", role, channels}, {.resources = {{"a", own}}})
           .measures) {
    if (!measure.passes()) text += measure.name + ": " + measure.note + '\n';
  }
  return text;
}

TEST(CompareArrays, IntegersAreExactUnlessTheyHaveTheirOwnTolerance) {
  const Array expected = filled(Scalar::u32, {1024}, 4000000000);
  const Array actual = with(expected, 7, 4000000001);
  EXPECT_THAT(failures(actual, expected), HasSubstr("[7] is 4000000001 instead of 4000000000"));
  EXPECT_THAT(failures(actual, expected, {.tolerance = 1e-6}), IsEmpty());
}

TEST(CompareArrays, OneBadFloatCannotHideInTheNorm) {
  const Array expected = filled(Scalar::f32, {65536, 4}, 1);
  const Array actual = with(expected, 4 * 500 + 2, 1.01);
  ASSERT_LT(relative_l2(actual, expected), 1e-4);
  EXPECT_THAT(failures(actual, expected), HasSubstr("[500, 2] is 1.01 instead of 1"));
  EXPECT_THAT(failures(actual, expected, {.element_tolerance = 0.02}), IsEmpty());
  EXPECT_THAT(failures(actual, expected, {.outliers = 1e-5}), IsEmpty());
}

TEST(CompareArrays, OneBadFloatCannotHideBesideAHugeOne) {
  const Array expected = with(filled(Scalar::f32, {2}, 0.5), 1, 1e9);
  EXPECT_THAT(failures(with(expected, 0, 0.6), expected), HasSubstr("[0] is 0.6"));
}

TEST(CompareArrays, RoundingNearAZeroCrossingPasses) {
  const Array expected = with(filled(Scalar::f32, {100}, 1), 3, 1e-8);
  EXPECT_THAT(failures(with(expected, 3, -1e-7), expected), IsEmpty());
}

TEST(CompareArrays, AHalfFloatOutputMayRoundEitherWay) {
  const Array expected = filled(Scalar::f16, {100}, 1);
  EXPECT_THAT(failures(filled(Scalar::f16, {100}, 1 + 0x1p-10), expected, {}, Role::output),
              IsEmpty());
  EXPECT_THAT(failures(filled(Scalar::f16, {100}, 1 + 0x1p-9), expected, {}, Role::output),
              Not(IsEmpty()));
  EXPECT_THAT(
      failures(filled(Scalar::f16, {100}, 1 + 0x1p-10), expected, {.tolerance = 0}, Role::output),
      Not(IsEmpty()));
}

TEST(CompareArrays, WhatCannotBeComparedFails) {
  const Array ones = filled(Scalar::f32, {8}, 1);
  for (const double bad : {NAN, INFINITY}) {
    const Array broken = with(ones, 5, bad);
    EXPECT_THAT(failures(broken, broken), HasSubstr("NaN or infinity: element [5]"));
    EXPECT_THAT(failures(ones, broken, {.outliers = 0.5}), HasSubstr("NaN or infinity"));
  }
  EXPECT_THAT(failures(ones, filled(Scalar::f32, {4, 2}, 1)), HasSubstr("(8,) instead of (4, 2)"));
  EXPECT_THAT(failures(ones, filled(Scalar::i32, {8}, 1)), HasSubstr("type"));
}

TEST(CompareArrays, UnorderedElementsMatchDespiteRoundingButKeepTheirChannelsTogether) {
  for (const unsigned channels : {1U, 2U, 4U}) {
    std::mt19937 random(channels);
    std::uniform_real_distribution<double> unit(-1, 1);
    constexpr std::size_t count = 3000;
    std::vector<std::size_t> order(count);
    for (std::size_t i = 0; i < count; ++i) order[i] = i;
    std::ranges::shuffle(order, random);
    Array expected(Scalar::f32, {count, channels});
    Array actual = expected;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      // Many elements share their first value, so that rounding decides how they would sort.
      const double value = i % channels == 0 ? std::round(4 * unit(random)) : unit(random);
      expected.set(i, value);
      actual.set(order[i / channels] * channels + i % channels, value + 1e-6 * unit(random));
    }
    EXPECT_THAT(failures(actual, expected), Not(IsEmpty()));
    EXPECT_THAT(failures(actual, expected, {.unordered = true}), IsEmpty()) << channels;
    EXPECT_THAT(failures(with(actual, 0, 9), expected, {.unordered = true}),
                HasSubstr("[0, 0] is 9"));
  }
  const Array pairs = with(with(Array(Scalar::f32, {2, 2}), 0, 1), 1, 1);
  const Array crossed = with(with(Array(Scalar::f32, {2, 2}), 0, 1), 3, 1);
  EXPECT_THAT(failures(crossed, pairs, {.unordered = true}), Not(IsEmpty()));
}

TEST(CompareArrays, UnorderedElementsMatchWhereTheyLieCloserThanTheirErrors) {
  constexpr std::size_t count = 20000;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(-1, 1);
  Array expected(Scalar::f32, {count, 2});
  Array actual = expected;
  for (std::size_t i = 0; i < count; ++i) {
    const double along = 1 + 0.05 * unit(random);
    const double moved = along + 2e-5 * unit(random);
    for (std::size_t channel = 0; channel < 2; ++channel) {
      expected.set(2 * i + channel, along / static_cast<double>(channel + 1));
      actual.set(2 * (count - 1 - i) + channel, moved / static_cast<double>(channel + 1));
    }
  }
  EXPECT_THAT(failures(actual, expected, {.unordered = true}), IsEmpty());
}

TEST(CompareArrays, UnorderedIntegersCountTheirDuplicates) {
  const Array expected = with(filled(Scalar::i32, {3}, 1), 0, 2);
  EXPECT_THAT(failures(with(filled(Scalar::i32, {3}, 1), 2, 2), expected, {.unordered = true}),
              IsEmpty());
  EXPECT_THAT(failures(with(expected, 2, 2), expected, {.unordered = true}), Not(IsEmpty()));
}

TEST(Comparison, FailsIfEverythingIsLeftOut) {
  const std::vector<ResourceInfo> resources{{"shown", Role::output, 4, true}};
  const Tolerances tolerances{.resources = {{"shown", {.ignore = true}}}};
  const Array picture(Scalar::u8, {1, 1, 4});
  const Snapshot snapshot{0, {{"shown", picture}}, picture};
  EXPECT_THROW(Comparison(resources, tolerances).add(snapshot, snapshot), std::runtime_error);
}

}  // namespace
}  // namespace app
