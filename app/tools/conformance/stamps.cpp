// CUDA stamps a buffer with the frame's number, and graphics copies it to a log. Each side pauses
// halfway through its turn, so a missing wait shows as a wrong or mixed number.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <format>

#include "tools/conformance/checks.hpp"

namespace app::conformance {
namespace {

using tandem::check;

constexpr std::size_t stamp_bytes = stamp_words * sizeof(unsigned);

enum class Removed { nothing, producers_wait, consumers_wait };

/// Counts the stale frames, which have another frame's number throughout, and the torn ones.
std::vector<Measure> judge(std::span<const std::byte> log, unsigned frames) {
  Measure stale{"stale"};
  Measure torn{"torn"};
  std::array<unsigned, stamp_words> words{};
  for (unsigned frame = 0; frame < frames; ++frame) {
    std::memcpy(words.data(), &log[frame * stamp_bytes], stamp_bytes);
    if (std::ranges::count(words, words.front()) != stamp_words) {
      ++torn.error;
    } else if (words.front() != frame + 1) {
      ++stale.error;
    }
  }
  return {stale, torn};
}

std::unique_ptr<Subject> create_slot(Sharing& sharing) {
  auto slot = sharing.create({{.shape = ObjectKind::buffer}, format_named("R32UI"), {stamp_words}});
  slot->upload();
  return slot;
}

/// Returns how many bytes graphics must clear to pause for about 4 ms.
std::size_t measure_long_pause(const CheckContext& checks) {
  constexpr std::size_t trial = 16 * ballast_bytes;
  const std::unique_ptr<Subject> slot = create_slot(checks.sharing);
  std::chrono::duration<double, std::milli> took{};
  for (int round = 0; round < 2; ++round) {  // The first one warms up.
    slot->visit(checks.kernels.stream(), [](const auto&, const auto&) {});
    const auto start = std::chrono::steady_clock::now();
    slot->download(0, trial);
    checks.sharing.finish();
    took = std::chrono::steady_clock::now() - start;
  }
  return ballast_bytes * static_cast<std::size_t>(std::ceil(16 * 4 / took.count()));
}

/// The producer is delayed for the first half of the frames, and the consumer for the second.
std::vector<Measure> run_frames(const CheckContext& checks, unsigned frames, Removed removed) {
  Sharing& sharing = checks.sharing;
  const std::size_t long_pause = measure_long_pause(checks);
  std::ranges::fill(sharing.staging, std::byte{0});
  std::vector<std::unique_ptr<Subject>> ring(sharing.ring_size);
  for (auto& slot : ring) slot = create_slot(sharing);
  // A wait is removed by launching on a second stream, which is ordered with the Access's stream at
  // one end only.
  const tandem::UniqueStream unordered = cuda::stream_on(sharing.cuda_ordinal);
  tandem::UniqueEvent reached;
  check(cudaEventCreateWithFlags(reached.put(), cudaEventDisableTiming));
  const auto order = [&](cudaStream_t first, cudaStream_t second) {
    check(cudaEventRecord(reached.get(), first));
    check(cudaStreamWaitEvent(second, reached.get()));
  };
  for (unsigned frame = 0; frame < frames; ++frame) {
    // Now and then the pause outlasts a GPU time slice, so that the other side gets to run in it.
    const bool long_one = frame % (frames / 20) == 5;
    const unsigned cycles = long_one ? 8'000'000 : 20'000;
    const std::size_t bytes = long_one ? long_pause : std::size_t{1} << 20;
    const bool producer_delayed = frame < frames / 2;
    Subject& subject = *ring[frame % ring.size()];
    subject.visit(checks.kernels.stream(), [&](const tandem::Access& access, const auto& shared) {
      const auto words = access.span<unsigned>(static_cast<const tandem::SharedBuffer&>(shared));
      if (removed == Removed::consumers_wait) order(access.stream(), unordered.get());
      checks.kernels.stamp(removed == Removed::nothing ? access.stream() : unordered.get(),
                           words.data(), frame + 1, producer_delayed ? cycles : 0);
      if (removed == Removed::producers_wait) order(unordered.get(), access.stream());
    });
    subject.download(frame * stamp_bytes, producer_delayed ? 0 : bytes);
  }
  sharing.finish();
  check(cudaDeviceSynchronize());
  return judge(sharing.staging, frames);
}

}  // namespace

void check_stamps(const CheckContext& checks) {
  checks.check("10000 stamped frames",
               [&] { return run_frames(checks, 10'000, Removed::nothing); });
  for (const Removed removed : {Removed::producers_wait, Removed::consumers_wait}) {
    const char* side = removed == Removed::producers_wait ? "CUDA's" : "graphics'";
    checks.check(std::format("without {} wait", side), [&] {
      constexpr unsigned frames = 200;
      const std::vector<Measure> counts = run_frames(checks, frames, removed);
      return std::vector<Measure>{
          {std::format("caught, as it must be: {} stale and {} torn of {}; missed", counts[0].error,
                       counts[1].error, frames),
           all_pass(counts) ? 1.0 : 0.0}};
    });
  }
}

}  // namespace app::conformance
