// Every pixel of a stamped array holds the array's number, so a torn array shows as two numbers.

#include <sys/wait.h>
#include <tandem/handle.hpp>

#include <csignal>
#include <future>
#include <random>
#include <thread>

#include "support/exported_by_vulkan.hpp"
#include "tools/conformance/cuda_memory.hpp"
#include "viewer/connection.hpp"
#include "viewer_fixture.hpp"

namespace tandem::test {
namespace {

using namespace std::chrono_literals;
namespace protocol = detail::protocol;

constexpr std::uint32_t opaque = 0xff00'0000;

/// Returns the number that all pixels have, or nothing if they differ.
std::optional<std::uint32_t> stamp_of(std::span<const std::byte> bytes) {
  const std::span words(reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / 4);
  if (std::ranges::count(words, words.front()) != std::ssize(words)) return std::nullopt;
  return words.front() & ~opaque;
}

class Stamps : public ViewerTest {
 protected:
  static constexpr std::int64_t side = 256;

  /// Has `show` send arrays while the viewer is stopped at random, and watches what arrives.
  void expect_whole_arrays_up_to_the_last(const std::function<void(std::uint32_t)>& show) {
    show(1);
    std::atomic<bool> enough = false;
    auto job = std::async(std::launch::async, [&] {
      std::mt19937 random(1);
      std::uint32_t number = 1;
      while (!enough) {
        const bool stops = random() % 8 == 0;
        if (stops) kill(viewer->process_id(), SIGSTOP);
        for (unsigned burst = random() % 4; burst-- > 0;) show(++number);
        if (stops) kill(viewer->process_id(), SIGCONT);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
      }
      return number;
    });
    const auto seen = [&] {
      const Snapshot snapshot = viewer->snapshot();
      return stamp_of(as_bytes(std::span(snapshot.pixels)));
    };
    std::uint32_t latest = 0;
    for (int arrays = 0; arrays < 25 && !HasFailure();) {
      const std::optional<std::uint32_t> stamp = seen();
      EXPECT_TRUE(stamp) << "an array is torn";
      EXPECT_GE(stamp, latest);
      arrays += std::exchange(latest, stamp.value_or(0)) != stamp ? 1 : 0;
    }
    enough = true;
    const std::uint32_t last = job.get();
    EXPECT_EQ(seen(), last);
  }
};

TEST_F(Stamps, HostArraysArriveWholeUpToTheLast) {
  viewer = std::make_unique<Viewer>("test", hidden());
  std::vector<std::uint32_t> pixels(side * side);
  expect_whole_arrays_up_to_the_last([&](std::uint32_t number) {
    std::ranges::fill(pixels, opaque | number);
    viewer->show({pixels.data(), ElementType::uint8, {side, side, 4}});
    std::ranges::fill(pixels, 0);
  });
}

TEST_F(Stamps, DeviceArraysArriveWholeUpToTheLast) {
  SKIP_WITHOUT_CUDA();
  UniqueStream stream;
  UniqueMemory memory;
  check(cudaStreamCreateWithFlags(stream.put(), cudaStreamNonBlocking));
  check(cudaMalloc(memory.put(), 4 * side * side));
  const auto pause = [](void* /*unused*/) { std::this_thread::sleep_for(200us); };
  for (const char* backend : {"gl-glsl", "vk-glsl", "gl-cuda"}) {
    ViewerOptions options = hidden(backend);
    options.device = 0;
    viewer = std::make_unique<Viewer>("test", options);
    expect_whole_arrays_up_to_the_last([&](std::uint32_t number) {
      const std::vector<std::uint32_t> half(side * side / 2, opaque | number);
      for (const std::size_t first : {std::size_t{0}, half.size()}) {
        check(cudaMemcpyAsync(static_cast<std::uint32_t*>(memory.get()) + first, half.data(),
                              4 * half.size(), cudaMemcpyHostToDevice, stream.get()));
        check(cudaLaunchHostFunc(stream.get(), pause, nullptr));
      }
      viewer->show({memory.get(), ElementType::uint8, {side, side, 4}, stream.get()});
      check(cudaMemsetAsync(memory.get(), 0, 4 * side * side, stream.get()));
    });
    EXPECT_FALSE(viewer->copies_through_host()) << backend;
  }
}

/// A job that speaks the protocol step by step, and so can break its rules.
class ScriptedJob {
 public:
  static constexpr std::size_t width = 64;
  static constexpr std::size_t size = 1 << 16;

  explicit ScriptedJob(const ViewerOptions& options)
      : connection(options.program, "test", options) {
    EXPECT_TRUE(answer(0, 60s));
    view().name = {'a'};
    connection.shared().view_count = 1;
    for (std::uint32_t slot = 0; slot < 2; ++slot) {
      detail::Descriptor file = detail::make_memory_file(size);
      memory_.at(slot) = {file, size};
      connection.announce({.slot = slot, .generation = 1, .size = size}, std::move(file));
    }
  }

  [[nodiscard]] protocol::View& view() const { return connection.shared().views[0]; }
  [[nodiscard]] bool is_locked(std::size_t slot) const { return view().slots[slot].state % 2 != 0; }

  /// Describes an array that a GPU is about to write, unless `is_awaited` is false.
  void queue(std::size_t index, std::uint32_t number, bool is_awaited,
             protocol::Location location = protocol::Location::host) {
    protocol::Slot& slot = view().slots[index];
    slot.state = 2 * std::uint64_t{number};
    slot.contents = {};
    slot.contents.parts[0] = {
        true, location, ElementType::uint8, ElementType::uint8, 3, {rows_of(number), width, 4}, 1};
    slot.awaited[0] = is_awaited ? number : 0;
    slot.queued = number;
  }

  void write_half(std::size_t slot, std::size_t half, std::uint32_t number) const {
    const std::span words(reinterpret_cast<std::uint32_t*>(memory_.at(slot).data()), size / 4);
    constexpr std::size_t first_half = 4 * width;
    std::ranges::fill(half == 0 ? words.first(first_half) : words.subspan(first_half),
                      opaque | number);
  }

  void complete(std::size_t slot, std::uint32_t number) const {
    view().slots[slot].copied[0] = number;
  }

  void ask_for_snapshot(std::uint32_t number) {
    ASSERT_TRUE(connection.request_snapshot({.request = number, .sequence = number}));
  }

  std::optional<detail::Message> answer(std::uint64_t request, std::chrono::milliseconds longest) {
    for (const auto end = std::chrono::steady_clock::now() + longest;
         connection.exchange() && std::chrono::steady_clock::now() < end; connection.sleep(10ms)) {
      if (auto message = connection.take_answer(request)) return message;
    }
    return std::nullopt;
  }

  std::optional<std::uint32_t> stamp_in_snapshot(std::uint32_t number) {
    const std::optional<detail::Message> message = answer(number, 60s);
    if (!message) throw std::runtime_error("the viewer has sent no snapshot");
    const protocol::SnapshotInfo& info = message->header.snapshot;
    const detail::Mapping pixels(message->descriptor, 4UL * info.width * info.height);
    return stamp_of({pixels.data(), pixels.size()});
  }

  viewer::Connection connection;

 private:
  /// Each array is longer than the last, so the viewer holds its lock while it changes the plan.
  static std::size_t rows_of(std::uint32_t number) { return 8 + number % 240; }

  std::array<detail::Mapping, 2> memory_;
};

TEST_F(Stamps, AnArrayIsTornOnlyWithoutTheWaitForItsCopy) {
  ScriptedJob job(hidden());
  job.write_half(0, 0, 1);
  job.queue(0, 1, false);
  job.ask_for_snapshot(1);
  EXPECT_EQ(job.stamp_in_snapshot(1), std::nullopt);

  job.write_half(1, 0, 2);
  job.queue(1, 2, true);
  job.ask_for_snapshot(2);
  EXPECT_FALSE(job.answer(2, 300ms));
  job.write_half(1, 1, 2);
  job.complete(1, 2);  // As from a GPU, no message tells of this.
  EXPECT_EQ(job.stamp_in_snapshot(2), 2);
}

TEST_F(Stamps, AnArrayIsTornOnlyWithoutTheLock) {
  ScriptedJob job(hidden());
  std::uint32_t number = 0;
  // Stops the viewer once it has the array, and starts on the next. Returns whether that tore it.
  const auto tears = [&](bool heeds_lock) {
    number += 2;
    for (const std::size_t half : {0, 1}) job.write_half(0, half, number);
    job.queue(0, number, false);
    job.ask_for_snapshot(number);
    while (!job.is_locked(0) && job.view().taken < number && job.connection.exchange()) {
    }
    kill(job.connection.process_id(), SIGSTOP);
    siginfo_t stopped{};
    EXPECT_EQ(waitid(P_PID, job.connection.process_id(), &stopped, WSTOPPED), 0);
    job.write_half(heeds_lock && job.is_locked(0) ? 1 : 0, 0, number + 1);
    kill(job.connection.process_id(), SIGCONT);
    return job.stamp_in_snapshot(number) != number;
  };
  for (int round = 0; round < 10; ++round) EXPECT_FALSE(tears(true));
  EXPECT_TRUE(eventually([&] { return tears(false); }));
}

// Vulkan exports the memory here, so that the viewer's imports run without CUDA too.
TEST_F(Stamps, ExportedMemoryArrivesOnBothApis) {
  const app::ExportedByVulkan memory(devices().vulkan(), ScriptedJob::size);
  const MemoryHandle& handle = memory.handle();
  for (const char* backend : {"gl-glsl", "vk-glsl"}) {
    ScriptedJob job(hidden(backend));
    const auto& offered = job.connection.shared().device_uuid;
    EXPECT_EQ(std::bit_cast<Uuid>(std::array{offered[0].load(), offered[1].load()}),
              handle.device_uuid);
    job.connection.announce({.location = protocol::Location::device,
                             .generation = 1,
                             .size = handle.size,
                             .device_uuid = handle.device_uuid},
                            detail::Descriptor(dup(handle.descriptor)));
    // The last ones leave the viewer's buffer longer than the memory. Mesa's OpenGL cannot import
    // all of an allocation.
    for (const std::uint32_t number : {1, 2, 3, 100, 239, 241}) {
      if (number > 100 && backend == std::string_view("gl-glsl")) break;
      const std::vector<std::uint32_t> pixels(handle.size / 4, opaque | number);
      job.queue(0, number, true, protocol::Location::device);
      job.ask_for_snapshot(number);
      app::conformance::exchange_through_import(devices(), app::Api::vulkan, handle,
                                                as_bytes(std::span(pixels)));
      job.complete(0, number);
      EXPECT_EQ(job.stamp_in_snapshot(number), number) << backend;
    }
  }
}

}  // namespace
}  // namespace tandem::test
