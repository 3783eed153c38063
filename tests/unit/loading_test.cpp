#include "engine/loading.hpp"

#include <gmock/gmock.h>
#include <png.h>
#include <turbojpeg.h>

#include <cmath>

#include "data/jpeg.hpp"
#include "data/npy.hpp"
#include "data/png.hpp"
#include "data/sequence.hpp"
#include "engine/editing.hpp"
#include "folder/parse.hpp"
#include "scenes/scenes.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr unsigned width = 11;
constexpr unsigned height = 9;

unsigned sample_at(unsigned pixel, unsigned channel, int bits) {
  return (7919 * pixel + 4099 * channel + 1) % (1U << bits);
}

png_color palette_entry(unsigned index) {
  return {static_cast<png_byte>(index), static_cast<png_byte>(255 - index), 7};
}

/// Through libpng's full interface, which can write every kind.
std::string encode_png(int type, int bits, int interlace) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, nullptr);
  png_set_IHDR(png, info, width, height, bits, type, interlace, 0, 0);
  png_set_gAMA(png, info, 1.0);
  std::array<png_color, 256> palette{};
  for (unsigned i = 0; i < palette.size(); ++i) palette.at(i) = palette_entry(i);
  if (type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), 1 << bits);
  png_write_info(png, info);
  png_set_packing(png);
  std::vector<png_byte> bytes;
  for (unsigned pixel = 0; pixel < width * height; ++pixel) {
    for (unsigned channel = 0; channel < png_get_channels(png, info); ++channel) {
      if (bits == 16) bytes.push_back(sample_at(pixel, channel, bits) >> 8);
      bytes.push_back(sample_at(pixel, channel, bits) & 255);
    }
  }
  std::array<png_bytep, height> rows{};
  for (unsigned row = 0; row < height; ++row) rows.at(row) = &bytes[bytes.size() / height * row];
  png_write_image(png, rows.data());
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return file;
}

/// A flat orange picture of 32x16 pixels.
std::string encode_jpeg(int subsampling, int flags, bool black_top_right = false) {
  std::vector<unsigned char> pixels;
  for (int i = 0; i < 32 * 16; ++i) pixels.insert(pixels.end(), {200, 100, 50});
  if (black_top_right) {
    for (std::ptrdiff_t row = 0; row < 8; ++row)
      std::fill_n(pixels.begin() + 3 * (32 * row + 24), 3 * 8, 0);
  }
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(32, 16, subsampling);
  std::vector<unsigned char> file(size);
  unsigned char* bytes = file.data();
  EXPECT_EQ(tjCompress2(encoder.get(), pixels.data(), 32, 0, 16, TJPF_RGB, &bytes, &size,
                        subsampling, 95, flags | TJFLAG_NOREALLOC),
            0);
  return {bytes, bytes + size};
}

Scene example(const std::string& name) {
  folder::Files files;
  return folder::to_scene(folder::parse(TANDEM_SOURCE "/assets/scenes/" + name, files));
}

class Loading : public testing::Test {
 protected:
  std::filesystem::path npy(const std::string& name, const Array& array) {
    write_npy(folder / name, array);
    return folder / name;
  }

  ScratchFolder folder;
};

TEST_F(Loading, EveryKindOfPngGivesItsStoredSamples) {
  const std::map<int, std::vector<int>> depths{{PNG_COLOR_TYPE_GRAY, {1, 2, 4, 8, 16}},
                                               {PNG_COLOR_TYPE_GRAY_ALPHA, {8, 16}},
                                               {PNG_COLOR_TYPE_PALETTE, {1, 4, 8}},
                                               {PNG_COLOR_TYPE_RGB, {8, 16}},
                                               {PNG_COLOR_TYPE_RGB_ALPHA, {8, 16}}};
  const auto expected = [](int type, int bits, unsigned pixel, unsigned channel) {
    const bool colour = (type & PNG_COLOR_MASK_COLOR) != 0;
    if (channel == 3 && (type & PNG_COLOR_MASK_ALPHA) == 0) return 1.0;
    if (type != PNG_COLOR_TYPE_PALETTE)
      return sample_at(pixel, colour ? channel : channel / 3, bits) / (std::exp2(bits) - 1);
    const png_color entry = palette_entry(sample_at(pixel, 0, bits));
    return std::array{entry.red, entry.green, entry.blue}.at(channel) / 255.0;
  };
  for (const auto& [type, choices] : depths) {
    for (const int bits : choices) {
      for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
        const auto path = folder.write("a.png", encode_png(type, bits, interlace));
        const Array pixels = convert(read_png(path), Scalar::f32, Bytes::colours);
        ASSERT_EQ(pixels.shape, (Shape{height, width, 4}));
        for (unsigned i = 0; i < pixels.size(); ++i) {
          ASSERT_NEAR(pixels.at(i), expected(type, bits, i / 4, i % 4), 1e-6)
              << type << ' ' << bits << ' ' << interlace;
        }
      }
    }
  }
}

TEST_F(Loading, JpegsAreColourGreyOrProgressive) {
  const auto first_pixel = [&](int subsampling, int flags) {
    const Array pixels = load_resource(lens_scene(), "source",
                                       folder.write("A.JPG", encode_jpeg(subsampling, flags)));
    EXPECT_EQ(pixels.shape, (Shape{16, 32, 4}));
    return std::vector{pixels.at(0), pixels.at(1), pixels.at(2), pixels.at(3)};
  };
  const auto near = [](const std::vector<double>& levels) {
    return testing::Pointwise(testing::DoubleNear(2), levels);
  };
  EXPECT_THAT(first_pixel(TJSAMP_420, 0), near({200, 100, 50, 255}));
  EXPECT_THAT(first_pixel(TJSAMP_444, TJFLAG_PROGRESSIVE), near({200, 100, 50, 255}));
  EXPECT_THAT(first_pixel(TJSAMP_GRAY, 0), near({124, 124, 124, 255}));
}

TEST_F(Loading, AJpegIsTurnedUprightByItsExifTag) {
  using namespace std::string_literals;
  // For tags 1 to 8, where the stored top right corner belongs: 0 is the top left, 1 the top right,
  // 2 the bottom left and 3 the bottom right.
  constexpr std::array<std::size_t, 8> corners{1, 0, 2, 3, 2, 3, 1, 0};
  for (std::size_t tag = 1; tag <= 8; ++tag) {
    const std::string exif = "\xff\xe1\0\x22"s +
                             "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s +
                             static_cast<char>(tag) + std::string(6, '\0');
    const Array pixels =
        read_jpeg(folder.write("a.jpg", encode_jpeg(TJSAMP_444, 0, true).insert(2, exif)));
    ASSERT_EQ(pixels.shape, (tag < 5 ? Shape{16, 32, 4} : Shape{32, 16, 4}));
    const std::size_t corner = corners.at(tag - 1);
    const std::size_t row = corner / 2 * (pixels.shape[0] - 1);
    EXPECT_LT(pixels.at(4 * (row * pixels.shape[1] + corner % 2 * (pixels.shape[1] - 1))), 10)
        << tag;
  }
}

TEST_F(Loading, ATruncatedOrBoastfulJpegIsRefused) {
  std::string file = encode_jpeg(TJSAMP_420, 0);
  for (std::size_t size = 0; size + 2 < file.size(); ++size)
    EXPECT_THROW(read_jpeg(folder.write("cut.jpg", file.substr(0, size))), InputError) << size;
  file.replace(file.find("\xff\xc0") + 5, 4, 4, '\x70');
  EXPECT_THAT([&] { read_jpeg(folder.write("huge.jpg", file)); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("huge.jpg"), HasSubstr("28784x28784"))));
}

TEST_F(Loading, PicturesAndArraysGetTheChannelsOfTheirImage) {
  const auto path = folder.write("a.png", encode_png(PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_NONE));
  const Array cells = load_resource(example("reaction-diffusion"), "cells", path);
  EXPECT_EQ(cells.shape, (Shape{height, width, 2}));
  EXPECT_EQ(cells.at(3), sample_at(1, 1, 8));

  Array rgb(Scalar::u8, {1, 2, 3});
  rgb.set(4, 9);
  EXPECT_THAT(load_resource(lens_scene(), "source", npy("rgb.npy", rgb)).as<std::uint8_t>(),
              testing::ElementsAre(0, 0, 0, 255, 0, 9, 0, 255));
}

TEST_F(Loading, AnArrayThatDoesNotFitSaysWhatWasExpected) {
  const auto expect_refused = [&](const Scene& scene, const char* name, const Array& array,
                                  const char* cause) {
    EXPECT_THAT([&] { load_resource(scene, name, npy("bad.npy", array)); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("bad.npy"), HasSubstr(cause))));
  };
  expect_refused(example("nebula"), "density", {Scalar::f32, {8, 8, 9}},
                 "(8, 8, 9); expected (size, size, size)");
  expect_refused(example("nebula"), "density", {Scalar::f32, {4, 4, 4}}, "from 8 to 512, not 4");
  Array bodies(Scalar::f32, {3, 4});
  bodies.set(6, NAN);
  expect_refused(example("flock"), "position", bodies, "element 6 is nan");
  expect_refused(galaxy_scene(), "position", bodies, "row 1, column 2 is nan");
}

TEST_F(Loading, ADroppedFileFindsItsResourceAndDisplacesThoseOfAnotherSize) {
  const Scene galaxy = galaxy_scene();
  const Array three(Scalar::f32, {3, 4});
  EXPECT_EQ(load_any_resource(galaxy, npy("velocity-2.npy", three)).first, "velocity");
  EXPECT_EQ(load_any_resource(galaxy, npy("bodies.npy", three)).first, "position");
  const auto photo = folder.write("photo.jpeg", encode_jpeg(TJSAMP_420, 0));
  EXPECT_EQ(load_any_resource(fluid_scene(), photo).first, "dye");
  EXPECT_THROW(load_any_resource(galaxy, photo), InputError);

  Configuration now{&galaxy, nullptr, {galaxy.parameters, DeviceClass::discrete}};
  now = with_loaded(with_loaded(now, "position", three), "velocity", three);
  EXPECT_EQ(now.loaded->size(), 2);
  now = with_loaded(now, "position", {Scalar::f32, {5, 4}});
  EXPECT_EQ(now.loaded->size(), 1);
  EXPECT_EQ(now.parameters["bodies"], 5);
}

TEST(Sequence, NumbersOnlyWhereAsked) {
  const auto seventh = [](const std::string& pattern) {
    const auto sequence = Sequence::parse(pattern);
    return sequence ? sequence->name(7) : "none";
  };
  EXPECT_EQ(seventh("a/%04d.png"), "a/0007.png");
  EXPECT_EQ(seventh("%s{}%d.png"), "%s{}7.png");
  EXPECT_EQ(seventh("50%done/100%.png"), "none");
  EXPECT_THROW(seventh("%d-%d.png"), InputError);
}

}  // namespace
}  // namespace app
