#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <thread>

#include "data/npy.hpp"
#include "data/png.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/sample_files.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

using samples::bytes_of;
using samples::npy;
using testing::HasSubstr;
using testing::ThrowsMessage;

Array random_array(std::mt19937& random, Scalar scalar, const ArrayShape& shape) {
  Array array(scalar, shape);
  for (std::byte& byte : array.bytes) byte = static_cast<std::byte>(random());
  return array;
}

class Files : public testing::Test {
 protected:
  ScratchFolder folder;
};

TEST_F(Files, EveryWayToSaveOneMatrixReadsTheSame) {
  for (const std::string& file :
       {npy("'<f4'", "False", "(2, 3)", bytes_of<float>({1, 2, 3, 4, 5, -6})),
        npy("'>f4'", "False", "(2, 3)", bytes_of<float>({1, 2, 3, 4, 5, -6}, true), 2),
        npy("'<f8'", "True", "(2, 3)", bytes_of<double>({1, 4, 2, 5, 3, -6}), 3),
        npy("'<f2'", "False", "(2L, 3L)",
            bytes_of<std::uint16_t>({0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0xc600})),
        npy("'>i8'", "True", "(2, 3)", bytes_of<std::int64_t>({1, 4, 2, 5, 3, -6}, true)),
        npy("'|i1'", "False", "(2, 3)", bytes_of<std::int8_t>({1, 2, 3, 4, 5, -6}))}) {
    const Array array = convert(read_npy(folder.write("a.npy", file)), Scalar::f32, Bytes::numbers);
    EXPECT_EQ(array.shape, (ArrayShape{2, 3}));
    EXPECT_THAT(array.as<float>(), testing::ElementsAre(1, 2, 3, 4, 5, -6));
  }
}

TEST_F(Files, BadNpyFilesNameTheCause) {
  const std::map<std::string, std::string> files{
      {"not a .npy file", "x,y,z,mass\n"},
      {"needs 24 bytes, but 3 follow", npy("'<f4'", "False", "(2, 3)", "abc")},
      {"truncated: shape", npy("'<f4'", "False", "(4294967296, 4294967296)", "")},
      {"Python objects", npy("'|O'", "False", "(2,)", "")},
      {"unknown type 'f3'", npy("'<f3'", "False", "(0,)", "")},
      {"holds text", npy("'<U5'", "False", "(0,)", "")},
      {"header is damaged", npy("'<f4'", "False", "(-1,)", "")},
      {"version 9", npy("'<f4'", "False", "(0,)", "", 9)}};
  for (const auto& [cause, file] : files) {
    const auto path = folder.write("bad.npy", file);
    EXPECT_THAT([&] { read_npy(path); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr("bad.npy"), HasSubstr(cause))));
  }
}

TEST_F(Files, RandomArraysSurviveARoundTrip) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    ArrayShape shape(random() % 4);
    for (std::size_t& extent : shape) extent = 1 + random() % 9;
    const Array array = random_array(random, static_cast<Scalar>(random() % 5), shape);
    write_npy(folder / "a.npy", array);
    EXPECT_EQ(read_npy(folder / "a.npy"), array);
    EXPECT_EQ((file_size(folder / "a.npy") - array.bytes.size()) % 64, 0);

    const Array picture = random_array(random, Scalar::u8, {1 + random() % 9, 1 + random() % 9, 4});
    write_png(folder / "a.png", picture);
    EXPECT_EQ(read_png(folder / "a.png"), picture);
  }
}

TEST_F(Files, PicturesOfAnyShapeAreReadBack) {
  std::mt19937 random(2);
  // Noise does not compress, so it fills several chunks.
  for (const ArrayShape& shape : {ArrayShape{700, 501, 4}, {3, 32'768, 4}, {32'768, 1, 4}}) {
    for (const Array& picture :
         {random_array(random, Scalar::u8, shape), Array(Scalar::u8, shape)}) {
      write_png(folder / "a.png", picture);
      EXPECT_EQ(read_png(folder / "a.png"), picture);
    }
  }
}

// Large enough to be shared out among threads, in unequal parts.
constexpr std::size_t many = 1'400'003;

TEST_F(Files, LargeFilesKeepTheirOrder) {
  std::vector<double> values(many);
  std::iota(values.begin(), values.end(), 0);
  const std::string data(reinterpret_cast<const char*>(values.data()), many * sizeof(double));
  const Array floats = read_npy(folder.write("a.npy", npy("'<f8'", "False", "(1400003,)", data)));
  EXPECT_TRUE(std::ranges::equal(floats.as<float>(), values));
  write_npy(folder / "b.npy", floats.shape, Scalar::f32, Scalar::i32, [&](const Sink& sink) {
    sink(std::span(floats.bytes).first(400));
    sink(std::span(floats.bytes).subspan(400));
  });
  EXPECT_TRUE(std::ranges::equal(read_npy(folder / "b.npy").as<std::int32_t>(), values));

  std::mt19937 random(3);
  const Array picture = random_array(random, Scalar::u8, {701, 499, 4});
  write_png(folder / "a.png", picture);
  EXPECT_TRUE(read_png(folder / "a.png") == picture);
}

TEST_F(Files, AFileThatShrinksWhileItIsReadGivesAllOrAnError) {
  std::mt19937 random(4);
  const Array array = random_array(random, Scalar::f32, {many});
  for (int delay = 0; delay < 4000; delay += 400) {
    write_npy(folder / "a.npy", array);
    const std::jthread other([&] {
      std::this_thread::sleep_for(std::chrono::microseconds(delay));
      resize_file(folder / "a.npy", many);
    });
    try {
      EXPECT_TRUE(read_npy(folder / "a.npy") == array);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("a.npy"));
    }
  }
}

TEST_F(Files, EveryTruncationIsRefused) {
  std::mt19937 random(2);
  const Array array = random_array(random, Scalar::u8, {3, 5, 4});
  write_npy(folder / "a.npy", array);
  write_png(folder / "a.png", array);
  const std::string whole_npy = read_file(folder / "a.npy");
  const std::string whole_png = read_file(folder / "a.png");
  for (std::size_t size = 0; size < whole_npy.size(); ++size) {
    EXPECT_THROW(read_npy(folder.write("cut", whole_npy.substr(0, size))), InputError);
  }
  constexpr std::size_t after_pixels = 24;
  for (std::size_t size = 0; size < whole_png.size() - after_pixels; ++size) {
    EXPECT_THROW(read_png(folder.write("cut", whole_png.substr(0, size))), InputError);
  }
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const auto path = folder.write("kept", "old");
  const auto fail = [](std::ostream& file) { (file << "new").setstate(std::ios::badbit); };
  EXPECT_THROW(write_file(path, fail), std::runtime_error);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
}

TEST(Convert, ShrinkingInPlaceKeepsEveryElement) {
  for (const Scalar scalar : {Scalar::f16, Scalar::u8}) {
    for (const std::size_t count : {std::size_t{1}, std::size_t{7}, many}) {
      Array array(Scalar::f32, {count});
      Array expected(scalar, {count});
      for (std::size_t i = 0; i < count; ++i) {
        array.set(i, static_cast<double>(i % 251) + 0.25);
        expected.set(i, array.at(i));
      }
      EXPECT_TRUE(convert(std::move(array), scalar, Bytes::numbers) == expected) << count;
    }
  }
}

TEST(FirstBeyond, FindsTheFirstOfSeveral) {
  for (const Scalar scalar : {Scalar::f32, Scalar::f16}) {
    Array array(scalar, {many});
    array.set(5, -1000);
    EXPECT_EQ(first_beyond(array, 1000), std::nullopt);
    EXPECT_EQ(first_beyond(array, 999.9F), 5);
    array.set(many - 1, NAN);
    EXPECT_EQ(first_beyond(array, 1e12F), many - 1);
    array.set(300'000, -HUGE_VAL);
    EXPECT_EQ(first_beyond(array, 1e12F), 300'000);
  }
}

TEST(Convert, BytesAreColoursOrNumbers) {
  Array bytes(Scalar::u8, {2});
  bytes.set(0, 51);
  bytes.set(1, 300);
  EXPECT_THAT(convert(bytes, Scalar::f32, Bytes::numbers).as<float>(),
              testing::ElementsAre(51, 255));
  EXPECT_THAT(convert(bytes, Scalar::f32, Bytes::colours).as<float>(),
              testing::ElementsAre(0.2F, 1));
  EXPECT_EQ(convert(convert(bytes, Scalar::f16, Bytes::colours), Scalar::u8, Bytes::colours),
            bytes);
}

}  // namespace
}  // namespace app
