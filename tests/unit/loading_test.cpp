#include "scenes/loading.hpp"

#include <gmock/gmock.h>
#include <png.h>
#include <turbojpeg.h>
#include <zlib.h>

#include <cmath>

#include "data/jpeg.hpp"
#include "data/npy.hpp"
#include "data/png.hpp"
#include "data/sequence.hpp"
#include "engine/editing.hpp"
#include "scenes/builtin/scenes.hpp"
#include "scenes/user/parse.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

using testing::AllOf;
using testing::ElementsAre;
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

std::string png_chunk(const std::string& type, const std::string& data) {
  std::string chunk = "size" + type + data + "csum";
  auto* bytes = reinterpret_cast<png_bytep>(chunk.data());
  png_save_uint_32(bytes, data.size());
  png_save_uint_32(&bytes[chunk.size() - 4], crc32(0, &bytes[4], data.size() + 4));
  return chunk;
}

class Loading : public testing::Test {
 protected:
  std::filesystem::path npy(const std::string& name, const Array& array) {
    write_npy(folder / name, array);
    return folder / name;
  }

  /// A file of a type that an Array cannot hold.
  template <class T>
  std::filesystem::path npy(const std::string& type, const std::string& shape,
                            const std::vector<T>& values) {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + "}\n";
    return folder.write(
        "typed.npy",
        std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
            std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
  }

  /// What the resource holds once the file is loaded, in a scene that has one of each kind.
  std::vector<double> loaded(const std::string& name, const std::filesystem::path& path) {
    folder.write("nothing.kernel", "KERNEL {}");
    folder.write("scene.toml", R"(format = 1
parameters.w = { type = "int", default = 1, min = 1, max = 99 }
parameters.h = { type = "int", default = 1, min = 1, max = 99 }
passes = [{ name = "nothing", kernel = "nothing.kernel", threads = 1 }]
draw.points = "points"
[buffers]
floats = { type = "float", size = "w" }
ints = { type = "int", size = "w" }
uints = { type = "uint", size = "w" }
vectors = { type = "vec4", size = "w" }
points = { type = "vec4", size = "w" }
float_grid = { type = "float", size = ["w", "h"] }
int_grid = { type = "int", size = ["w", "h"] }
[images]
bytes = { type = "rgba8", size = ["w", "h"] }
halves = { type = "rgba16f", size = ["w", "h"] }
red = { type = "r32f", size = ["w", "h"] }
)");
    folder::Files files;
    const Scene scene = folder::to_scene(folder::parse(folder.path(), files));
    const Plan plan = scene.plan({{scene.parameters, DeviceClass::software}, {}, {1, 1}, {}});
    const Resource& resource = *std::ranges::find(plan.resources, name, &Resource::name);
    const Array array =
        convert(load_resource(scene, name, path), resource.format.scalar, meaning_in(resource));
    std::vector<double> values(array.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.at(i);
    return values;
  }

  void expect_refusal(const std::string& name, const std::filesystem::path& path,
                      const std::string& cause) {
    EXPECT_THAT([&] { loaded(name, path); }, ThrowsMessage<InputError>(HasSubstr(cause)));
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
        ASSERT_EQ(pixels.shape, (ArrayShape{height, width, 4}));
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
    EXPECT_EQ(pixels.shape, (ArrayShape{16, 32, 4}));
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
    ASSERT_EQ(pixels.shape, (tag < 5 ? ArrayShape{16, 32, 4} : ArrayShape{32, 16, 4}));
    const std::size_t corner = corners.at(tag - 1);
    const std::size_t row = corner / 2 * (pixels.shape[0] - 1);
    EXPECT_LT(pixels.at(4 * (row * pixels.shape[1] + corner % 2 * (pixels.shape[1] - 1))), 10)
        << tag;
  }
}

TEST_F(Loading, APngIsTurnedUprightByItsExifChunkWhereverThatIs) {
  using namespace std::string_literals;
  // For tags 1 to 8, the stored pixels that belong at the top left, and to the right of that.
  constexpr unsigned last = width * height - 1;
  constexpr unsigned bottom = width * (height - 1);
  constexpr std::array<unsigned, 8> first{0, width - 1, last, bottom, 0, bottom, last, width - 1};
  constexpr std::array<unsigned, 8> second{1,     width - 2,      last - 1,     bottom + 1,
                                           width, bottom - width, last - width, 2 * width - 1};
  for (std::size_t tag = 1; tag <= 8; ++tag) {
    const int bits = tag % 2 == 0 ? 8 : 16;
    std::string file = encode_png(PNG_COLOR_TYPE_GRAY, bits, PNG_INTERLACE_NONE);
    file.insert(file.find(tag % 3 == 0 ? "IEND" : "IDAT") - 4,
                png_chunk("eXIf", "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s +
                                      static_cast<char>(tag) + std::string(7, '\0')));
    const Array pixels =
        convert(read_png(folder.write("a.png", file)), Scalar::f32, Bytes::colours);
    ASSERT_EQ(pixels.shape,
              (tag < 5 ? ArrayShape{height, width, 4} : ArrayShape{width, height, 4}));
    const double white = std::exp2(bits) - 1;
    EXPECT_NEAR(pixels.at(0) * white, sample_at(first.at(tag - 1), 0, bits), 0.1) << tag;
    EXPECT_NEAR(pixels.at(4) * white, sample_at(second.at(tag - 1), 0, bits), 0.1) << tag;
  }
}

TEST_F(Loading, ACmykJpegBecomesRgb) {
  const std::array<unsigned char, 4> inverted_inks{250, 125, 0, 204};
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  std::vector<unsigned char> file(tjBufSize(16, 16, TJSAMP_444));
  unsigned long size = file.size();
  unsigned char* bytes = file.data();
  ASSERT_EQ(tjCompress2(encoder.get(), inverted_inks.data(), 1, 0, 1, TJPF_CMYK, &bytes, &size,
                        TJSAMP_444, 100, TJFLAG_NOREALLOC),
            0);
  EXPECT_THAT(loaded("bytes", folder.write("a.jpg", {bytes, bytes + size})),
              testing::Pointwise(testing::DoubleNear(2), {200.0, 100.0, 0.0, 255.0}));
}

TEST_F(Loading, AFileIsReadByItsContentAndNotItsName) {
  const std::string png = encode_png(PNG_COLOR_TYPE_RGB, 8, PNG_INTERLACE_NONE);
  EXPECT_EQ(loaded("bytes", folder.write("a.jpg", png)).at(1), sample_at(0, 1, 8));
  EXPECT_NEAR(loaded("bytes", folder.write("a", encode_jpeg(TJSAMP_444, 0))).at(0), 200, 2);
  EXPECT_THAT(loaded("floats", npy("a.png", {Scalar::f32, {2}})), ElementsAre(0, 0));
  expect_refusal("bytes", folder.write("a.png", "GIF89a and more"), "it is a GIF picture");
}

TEST_F(Loading, PicturesHaveOneScaleWhateverTheirDepth) {
  for (const int bits : {2, 8, 16}) {
    const auto path = folder.write("a.png", encode_png(PNG_COLOR_TYPE_GRAY, bits, 0));
    const double level = sample_at(1, 0, bits) / (std::exp2(bits) - 1);
    EXPECT_NEAR(loaded("float_grid", path).at(1), level, 1e-6);
    EXPECT_NEAR(loaded("red", path).at(1), level, 1e-6);
    if (bits == 16) {
      expect_refusal("int_grid", path, "16-bit detail");
    } else {
      EXPECT_EQ(loaded("int_grid", path).at(1), std::round(255 * level));
    }
  }
  const auto levels = npy<std::uint16_t>("<u2", "(1, 2)", {13107, 65535});
  EXPECT_THAT(loaded("bytes", levels), ElementsAre(51, 51, 51, 255, 255, 255, 255, 255));
  EXPECT_THAT(loaded("float_grid", levels), ElementsAre(13107, 65535));
}

TEST_F(Loading, AValueThatTheResourceCannotHoldIsRefused) {
  EXPECT_THAT(loaded("uints", npy<double>("<f8", "(2,)", {4294967295, 2.6})),
              ElementsAre(4294967295, 3));
  expect_refusal("ints", npy<double>("<f8", "(2,)", {0, NAN}), "element 1 is nan");
  expect_refusal("ints", npy<float>("<f4", "(1,)", {-INFINITY}), "element 0 is -inf");
  expect_refusal("ints", npy<std::int64_t>("<i8", "(1,)", {1LL << 31}), "is 2147483648");
  expect_refusal("uints", npy<std::int32_t>("<i4", "(1,)", {-1}), "is -1");
  expect_refusal("floats", npy<double>("<f8", "(1,)", {1e300}), "is 1e+300");
  expect_refusal("halves", npy<float>("<f4", "(1, 1)", {70000}), "to 65504");
  expect_refusal("bytes", npy<float>("<f4", "(1, 1)", {NAN}), "is nan");
  expect_refusal("bytes", npy<std::int64_t>("<i8", "(1, 1)", {200}), "saved as uint8");
}

TEST_F(Loading, ColumnsAndPointsOfThreeValuesAreRead) {
  EXPECT_THAT(loaded("floats", npy<float>("<f4", "(2, 1)", {1, 2})), ElementsAre(1, 2));
  EXPECT_THAT(loaded("red", npy<float>("<f4", "(1, 2, 1)", {1, 2})), ElementsAre(1, 2));
  const auto xyz = npy<float>("<f4", "(1, 3)", {1, 2, 3});
  EXPECT_THAT(loaded("vectors", xyz), ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(loaded("points", xyz), ElementsAre(1, 2, 3, 0.01F));
  EXPECT_EQ(load_resource(galaxy_scene(), "velocity", xyz).shape, (ArrayShape{1, 4}));
  EXPECT_THAT([&] { load_resource(galaxy_scene(), "position", xyz); },
              ThrowsMessage<InputError>(HasSubstr("mass")));
}

TEST_F(Loading, APictureThatIsTooLargeIsRefusedFromItsHeader) {
  // The pixels are not valid, so decoding them would give another error.
  const auto path = folder.write(
      "a.png", "\x89PNG\r\n\x1a\n" +
                   png_chunk("IHDR", std::string("\0\0\x4e\x20\0\0\x4e\x20\1\0\0\0\0", 13)) +
                   png_chunk("IDAT", std::string(60000, 'x')));
  expect_refusal("bytes", path, "from 1 to 99, not 20000");
  DeviceTraits device;
  device.max_image_side = 16384;
  EXPECT_THAT([&] { load_resource(lens_scene(), "source", path, [&] { return device; }); },
              ThrowsMessage<InputError>(HasSubstr("16384")));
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
  EXPECT_EQ(cells.shape, (ArrayShape{height, width, 2}));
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
