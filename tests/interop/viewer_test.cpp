// Shows arrays in the real viewer, with nobody looking, and checks its snapshots.

#include <csignal>
#include <numeric>
#include <random>

#include "viewer_fixture.hpp"

namespace tandem::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::uint8_t> random_bytes(std::size_t count) {
  std::mt19937 random(count);
  std::vector<std::uint8_t> bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  return bytes;
}

std::vector<std::uint8_t> bytes_of(const Snapshot& snapshot) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(snapshot.pixels.data());
  return {first, first + 4 * snapshot.pixels.size()};
}

/// Counts the pixels in which one channel is far above the other two.
std::ptrdiff_t count_pure(const Snapshot& snapshot, unsigned char uchar4::* channel) {
  return std::ranges::count_if(snapshot.pixels, [&](const uchar4& pixel) {
    return pixel.*channel > 60 + (pixel.x + pixel.y + pixel.z - pixel.*channel);
  });
}

class ViewerOnBackend : public ViewerTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const auto& known = app::known_backends();
    const auto backend = std::ranges::find(known, GetParam(), &app::BackendInfo::name);
    if (const auto obstacle = obstacle_to(*backend, devices())) GTEST_SKIP() << *obstacle;
    viewer.emplace("test", hidden(GetParam()));
  }
};

TEST_P(ViewerOnBackend, SnapshotsOfImagesAreExact) {
  const std::vector<std::uint8_t> rgba = random_bytes(301UL * 7 * 4);
  ASSERT_TRUE(viewer->show({rgba.data(), {7, 301, 4}}, {.name = "image"}));
  std::vector<double> ramp(5UL * 6);
  std::iota(ramp.begin(), ramp.end(), 100);
  ASSERT_TRUE(viewer->show({ramp.data(), {5, 6}}, {.name = "field", .color_map = "gray"}));

  const Snapshot image = viewer->snapshot("image");
  EXPECT_EQ(image.width, 301);
  EXPECT_EQ(bytes_of(image), rgba);
  Snapshot field = viewer->snapshot();
  ASSERT_EQ(field.pixels.size(), ramp.size());
  for (int i = 0; i < 30; ++i) EXPECT_NEAR(color_at(field, i % 6, i / 6)[1], 255.0 * i / 29, 1);

  // A new range and color map need no new plan, and leave the other view alone.
  viewer->show({ramp.data(), {5, 6}}, {.name = "field", .range = {{110, 100}}});
  field = viewer->snapshot("field");
  EXPECT_THAT(color_at(field, 0, 0), ElementsAre(0xfd, 0xe7, 0x25));
  EXPECT_THAT(color_at(field, 5, 4), ElementsAre(0x44, 0x01, 0x54));
  EXPECT_EQ(bytes_of(viewer->snapshot("image")), rgba);
}

TEST_P(ViewerOnBackend, ShowsOnlyThePointsOfTheLatestArray) {
  // The first hundred points are red, and the others green.
  std::vector<float> positions;
  std::vector<float> colors;
  for (int i = 0; i < 3000; ++i) {
    positions.insert(positions.end(),
                     {std::sin(static_cast<float>(i)), std::cos(1.7F * static_cast<float>(i))});
    colors.insert(colors.end(), {i < 100 ? 1.0F : 0.0F, i < 100 ? 0.0F : 1.0F, 0});
  }
  for (const std::int64_t count : {90, 500, 700, 3000, 2000, 100, 0, 400, 50}) {
    ShowOptions options{.name = "cloud"};
    options.colors.emplace(colors.data(), std::vector<std::int64_t>{count, 3});
    ASSERT_TRUE(viewer->show({positions.data(), {count, 2}}, options));
    const Snapshot shown = viewer->snapshot();
    EXPECT_EQ(count_pure(shown, &uchar4::x) > 0, count > 0) << count;
    EXPECT_EQ(count_pure(shown, &uchar4::y) > 0, count > 100) << count;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ViewerOnBackend,
                         testing::Values("gl-glsl", "vk-glsl", "gl-cuda", "vk-cuda", "gl-cuda-ext",
                                         "vk-cuda-inline", "gl-cuda-copy"),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_F(ViewerTest, LeavesOutFacesWithBadIndices) {
  viewer.emplace("test", hidden());
  const std::array<float, 8> corners{0, 0, 1, 0, 0, 1, 1, 1};
  const std::array<std::uint8_t, 12> reds{255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0};
  const auto red_pixels = [&](std::vector<int> faces) {
    viewer->show({corners.data(), {4, 2}},
                 {.colors = ArrayView(reds.data(), {4, 3}),
                  .faces = ArrayView(faces.data(), {std::ssize(faces) / 3, 3})});
    return static_cast<double>(count_pure(viewer->snapshot(), &uchar4::x));
  };
  const double square = red_pixels({0, 1, 2, 1, 2, 3});
  EXPECT_GT(square, 5000);
  EXPECT_NEAR(red_pixels({0, 1, 2, 1, 2, 4, -1, 2, 3, 1, 1 << 30, 3}), square / 2, square / 20);
  EXPECT_EQ(red_pixels({}), 0);
}

TEST_F(ViewerTest, AnArrayThatIsTooLargeLeavesTheOthersRunning) {
  const app::DeviceTraits& device = open_backend(app::gl_glsl_backend(), devices());
  if (device.max_buffer_bytes > 1 << 28) SKIP_INAPPLICABLE() << "this device's buffers are huge";
  viewer.emplace("test", hidden());
  const std::vector<std::uint8_t> pixels = random_bytes(5UL * 6 * 4);
  const std::vector<float> huge(device.max_buffer_bytes / 4 + 1024);
  viewer->show({pixels.data(), {5, 6, 4}}, {.name = "small"});
  viewer->show({huge.data(), {std::ssize(huge) / 1024, 1024}}, {.name = "huge"});
  EXPECT_REFUSED(viewer->snapshot("huge"), no_window, "largest storage buffer");
  EXPECT_EQ(bytes_of(viewer->snapshot("small")), pixels);
  viewer->show({pixels.data(), {5, 6, 4}}, {.name = "huge"});
  EXPECT_EQ(bytes_of(viewer->snapshot("huge")), pixels);
}

TEST_F(ViewerTest, TheJobOutlivesAStoppedAndAKilledViewer) {
  viewer.emplace("test", hidden());
  ASSERT_EQ(kill(viewer->process_id(), SIGSTOP), 0);
  // Each array is larger than the last, so announcements of new memory fill the socket.
  std::vector<std::uint8_t> pixels;
  for (std::int64_t rows = 5; rows < 700; ++rows) {
    pixels = random_bytes(rows * 16 * 4);
    ASSERT_TRUE(viewer->show({pixels.data(), {rows, 16, 4}}));
  }
  ASSERT_EQ(kill(viewer->process_id(), SIGCONT), 0);
  EXPECT_EQ(bytes_of(viewer->snapshot()), pixels);

  ASSERT_EQ(kill(viewer->process_id(), SIGKILL), 0);
  EXPECT_TRUE(eventually([&] { return !viewer->show({pixels.data(), {5, 16, 4}}); }));
  EXPECT_THAT(viewer->failure(), HasSubstr("signal 9"));
}

TEST_F(ViewerTest, ExitsWhenTheJobHasEndedAndNobodyIsLooking) {
  const app::ScratchFolder own;
  // The viewer must not keep this open, although it inherits it.
  const std::ofstream inherited(own / "file");
  viewer.emplace("test", hidden());
  const int process = viewer->process_id();
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/" + std::to_string(process) + "/fd")) {
    std::error_code already_closed;
    EXPECT_NE(read_symlink(entry, already_closed), own / "file");
  }
  viewer->plot("loss", 1);
  viewer->detach();
  EXPECT_TRUE(eventually([&] { return !is_running(process); }));
}

TEST_F(ViewerTest, SaysWhyItCannotStart) {
  folder.write("environment", "unset DISPLAY WAYLAND_DISPLAY");
  EXPECT_REFUSED(Viewer("test", in_window()), no_window, "there is no display");
  EXPECT_REFUSED(Viewer("test", hidden("glide")), no_window, "unknown backend 'glide'");
  ViewerOptions either = in_window();
  either.serve = Serve::without_display;
  EXPECT_THAT(Viewer("test", either).url(), testing::StartsWith("http://127.0.0.1:"));
  folder.write("log", "");
}

TEST_F(ViewerTest, RefusesNonsense) {
  viewer.emplace("test", hidden());
  const std::vector<float> field(64UL * 30);
  EXPECT_REFUSED(viewer->show(field.data(), {}), invalid_argument, "above 0");
  EXPECT_REFUSED(viewer->show(field.data(), {40, 30, 64}), invalid_argument, "not pixels");
  EXPECT_REFUSED(viewer->show(field.data(), {.width = 1, .height = 1, .high = 0}), invalid_argument,
                 "differ");
  EXPECT_REFUSED(viewer->show(field.data(), {1 << 20, 1}), invalid_argument, "too large");
  EXPECT_REFUSED(viewer->wait(), invalid_argument, "call show()");
}

}  // namespace
}  // namespace tandem::test
