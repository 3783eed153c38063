#include <sys/wait.h>
#include <unistd.h>
#include <tandem/handle.hpp>
#include <tandem/viewer.hpp>

#include <bit>
#include <csignal>
#include <filesystem>
#include <thread>

#include "interop/support.hpp"

namespace tandem::test {
namespace {

using testing::Each;
using testing::HasSubstr;

Viewer stand_in(const std::string& title = "plain") {
  return Viewer(title, {.vsync = false, .program = STAND_IN});
}

bool show_stamp(Viewer& viewer, std::uint32_t stamp, std::size_t count,
                const std::string& name = "array") {
  const std::vector<std::uint32_t> words(count, stamp);
  ArrayView array(words.data(), {std::ssize(words)});
  array.on_host = true;
  return viewer.show(array, {.name = name});
}

struct Received {
  std::vector<std::uint32_t> words;
  std::uint32_t torn = 0;
};

Received received(Viewer& viewer, const std::string& name = {}) {
  Received result;
  for (const uchar4 pixel : viewer.snapshot(name).pixels)
    result.words.push_back(std::bit_cast<std::uint32_t>(pixel));
  result.torn = result.words.back();
  result.words.pop_back();
  return result;
}

std::ptrdiff_t open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

/// Shows arrays without a pause for long enough that the viewer reads many of them meanwhile.
Received after_a_burst(Viewer& viewer, std::uint32_t& stamp) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  do {
    ++stamp;
    EXPECT_TRUE(show_stamp(viewer, stamp, 1000 + stamp % 7));
  } while (std::chrono::steady_clock::now() < end);
  return received(viewer);
}

TEST(Client, NeverTearsAnArrayAndEndsOnTheLast) {
  Viewer viewer = stand_in();
  std::uint32_t stamp = 0;
  const Received last = after_a_burst(viewer, stamp);
  EXPECT_EQ(last.torn, 0U);
  EXPECT_EQ(last.words.size(), 1000 + stamp % 7);
  EXPECT_THAT(last.words, Each(stamp));
}

TEST(Client, TheSameTestFindsTearsWithoutTheLock) {
  Viewer viewer = stand_in("no lock");
  std::uint32_t stamp = 0;
  std::uint32_t torn = 0;
  for (int burst = 0; burst < 300 && torn == 0; ++burst) torn = after_a_burst(viewer, stamp).torn;
  EXPECT_GT(torn, 0U);
}

/// The stand-in has no GPU, so these arrays go through host memory that the GPU writes.
TEST(Client, ReadsDeviceArraysInTheOrderOfTheirStreams) {
  SKIP_WITHOUT_CUDA();
  constexpr std::size_t most = 60'000;
  std::array<UniqueStream, 2> streams;
  std::array<UniqueMemory, 2> memories;
  for (std::size_t side = 0; side < 2; ++side) {
    check(cudaStreamCreateWithFlags(streams[side].put(), cudaStreamNonBlocking));
    check(cudaMalloc(memories[side].put(), 4 * most));
  }
  const auto owner = std::make_shared<int>();
  Viewer viewer = stand_in();
  for (int stamp = 1; stamp <= 200; ++stamp) {
    // The viewer sees the last arrays only after every copy has had the time to overwrite them.
    if (stamp == 180) {
      ASSERT_EQ(kill(viewer.process_id(), SIGSTOP), 0);
    }
    // One stream lags behind the other, and the host runs ahead of both.
    const std::size_t side = stamp / 3 % 2;
    cudaStream_t stream = streams[side].get();
    const cudaHostFn_t delay = [](void*) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    };
    if (side == 1) check(cudaLaunchHostFunc(stream, delay, nullptr));
    check(cudaMemsetAsync(memories[side].get(), stamp, 4 * most, stream));
    ArrayView array(memories[side].get(), ElementType::uint32, {std::int64_t{150} * stamp}, stream);
    if (stamp % 2 == 0) array.strides = {8};
    array.owner = owner;
    ASSERT_TRUE(viewer.show(array));
    check(cudaMemsetAsync(memories[side].get(), 0, 4 * most, stream));
  }
  check(cudaDeviceSynchronize());
  ASSERT_EQ(kill(viewer.process_id(), SIGCONT), 0);
  const Received last = received(viewer);
  EXPECT_EQ(last.torn, 0U);
  EXPECT_EQ(last.words, std::vector<std::uint32_t>(30'000, 200 * 0x0101'0101U));
  EXPECT_TRUE(viewer.copies_through_host());
  EXPECT_EQ(owner.use_count(), 1);
}

TEST(Client, RunsOnAndLeaksNothingWhileTheViewerIsStopped) {
  const std::ptrdiff_t before = open_descriptors();
  {
    Viewer viewer = stand_in();
    ASSERT_EQ(kill(viewer.process_id(), SIGSTOP), 0);
    // These announce more memory than the socket has room for.
    std::size_t count = 1000;
    for (std::uint32_t stamp = 1; stamp <= 16; ++stamp, count += count / 3) {
      for (int view = 0; view < 36; ++view)
        ASSERT_TRUE(show_stamp(viewer, stamp, count, std::to_string(view)));
    }
    const std::ptrdiff_t held = open_descriptors();
    for (std::uint32_t stamp = 0; stamp <= 10'000; ++stamp)
      ASSERT_TRUE(show_stamp(viewer, stamp, 2 + stamp % 50, "0"));
    EXPECT_LE(open_descriptors(), held);
    ASSERT_EQ(kill(viewer.process_id(), SIGCONT), 0);
    EXPECT_THAT(received(viewer, "0").words, Each(10'000U));
    EXPECT_THAT(received(viewer, "35").words, Each(16U));
    EXPECT_REFUSED(show_stamp(viewer, 1, 2, "one more"), invalid_argument, "at most 36 views");
  }
  EXPECT_EQ(open_descriptors(), before);
}

TEST(Client, RunsOnWhenTheViewerIsKilled) {
  Viewer viewer = stand_in();
  ASSERT_TRUE(show_stamp(viewer, 1, 10));
  EXPECT_EQ(viewer.failure(), "");
  ASSERT_EQ(kill(viewer.process_id(), SIGKILL), 0);
  viewer.wait();
  EXPECT_FALSE(show_stamp(viewer, 2, 10));
  EXPECT_FALSE(viewer.plot("loss", 1));
  EXPECT_EQ(viewer.slider("rate", 0.25, 0, 1), 0.25);
  EXPECT_THAT(viewer.failure(), HasSubstr("signal 9"));
  EXPECT_REFUSED(viewer.snapshot(), no_window, "closed");
}

TEST(Client, ClosingEndsEvenAStoppedViewer) {
  Viewer viewer = stand_in();
  ASSERT_EQ(kill(viewer.process_id(), SIGSTOP), 0);
  viewer.close();
  EXPECT_NE(kill(viewer.process_id(), 0), 0);
  EXPECT_FALSE(viewer.is_open());
  EXPECT_EQ(viewer.failure(), "");
}

TEST(Client, AForkedChildLeavesTheViewerAlone) {
  std::optional<Viewer> viewer(std::in_place, "plain",
                               ViewerOptions{.vsync = false, .program = STAND_IN});
  ASSERT_TRUE(show_stamp(*viewer, 1, 10));
  const std::ptrdiff_t before = open_descriptors();
  const pid_t child = fork();
  if (child == 0) {
    const bool inert = open_descriptors() == before - 1 && !show_stamp(*viewer, 2, 10);
    viewer.reset();
    _exit(inert ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_THAT(received(*viewer).words, Each(1U));
}

TEST(Client, ThreadsShareAViewer) {
  Viewer viewer = stand_in();
  const auto work = [&](const std::string& name, std::uint32_t last) {
    for (std::uint32_t stamp = 1; stamp <= last; ++stamp) show_stamp(viewer, stamp, 100, name);
    EXPECT_THAT(received(viewer, name).words, Each(last));
  };
  const std::jthread other(work, "other", 300);
  work("own", 200);
}

TEST(Client, ReadsSlidersAndButtons) {
  Viewer viewer = stand_in();
  EXPECT_EQ(viewer.slider("rate", 0.5, 0, 2), 0.5);
  while (!viewer.button("reset")) std::this_thread::yield();
  EXPECT_FALSE(viewer.button("reset"));
  EXPECT_EQ(viewer.slider("rate", 0.5, 0, 2), 2);
  EXPECT_REFUSED(viewer.button("rate"), invalid_argument, "is a slider already");
  EXPECT_REFUSED(viewer.slider("size", 3, 0, 2), invalid_argument, "between them");
}

TEST(Client, AWaitEndsWhenItsCallbackThrows) {
  bool interrupted = false;
  Viewer viewer("plain", {.program = STAND_IN, .while_waiting = [&] {
                            if (std::exchange(interrupted, false)) throw std::range_error("stop");
                          }});
  ASSERT_TRUE(show_stamp(viewer, 1, 10));
  interrupted = true;
  EXPECT_THROW(viewer.wait(), std::range_error);
  EXPECT_TRUE(show_stamp(viewer, 2, 10));
  EXPECT_THAT(received(viewer).words, Each(2U));
}

TEST(Client, SaysWhyTheViewerDidNotStart) {
  EXPECT_REFUSED(Viewer("plain", {.program = "/no/such/tandem"}), no_window,
                 "needs the tandem program");
  EXPECT_REFUSED(stand_in("refuse"), no_window, "there is no display");
  EXPECT_REFUSED(stand_in("crash"), no_window, "code 7: the driver has failed");
}

TEST(Client, SaysWhatToPassInstead) {
  Viewer viewer = stand_in();
  const std::vector<float> data(600);
  const ArrayView cloud(data.data(), {100, 3});
  const auto with = [&](std::vector<std::int64_t> shape) {
    return ArrayView(data.data(), std::move(shape));
  };
  EXPECT_REFUSED(viewer.show(with({2, 5, 6, 10})), invalid_argument, "expected (N,), (H, W)");
  EXPECT_REFUSED(viewer.show(with({-1})), invalid_argument, "negative");
  EXPECT_REFUSED(viewer.show(with({1 << 30, 1 << 30, 1 << 30})), invalid_argument, "too large");
  EXPECT_REFUSED(viewer.show(cloud, {.colors = with({99})}), invalid_argument, "pass (100,)");
  EXPECT_REFUSED(viewer.show(cloud, {.faces = with({4, 3})}), invalid_argument, "integers");
  EXPECT_REFUSED(viewer.show(cloud, {.color_map = "jet"}), invalid_argument, "gray, viridis");
  EXPECT_REFUSED(viewer.show(cloud, {.range = {{1, 1}}}), invalid_argument, "differ");
  EXPECT_REFUSED(viewer.show(cloud, {.name = ""}), invalid_argument, "1 to 127 bytes");
  EXPECT_REFUSED(viewer.snapshot(), invalid_argument, "call show()");
}

}  // namespace
}  // namespace tandem::test
