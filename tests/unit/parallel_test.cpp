#include "support/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <set>
#include <thread>

#include "compile/once.hpp"

namespace app {
namespace {

TEST(InParallel, VisitsEachIndexOnceWhenNestedAndBoundsItsThreads) {
  for (const std::size_t side : {0, 1, 7, 100}) {
    std::vector<std::atomic<int>> visits(side * side);
    std::mutex mutex;
    std::set<std::thread::id> threads;
    in_parallel(side, [&](std::size_t y) {
      in_parallel(side, [&](std::size_t x) {
        ++visits.at(y * side + x);
        const std::scoped_lock lock(mutex);
        threads.insert(std::this_thread::get_id());
      });
    });
    for (const auto& count : visits) EXPECT_EQ(count.load(), 1);
    EXPECT_LE(threads.size(), core_count() + 1);
  }
}

TEST(InParallel, PassesOnAnException) {
  EXPECT_THROW(in_parallel(100, [](std::size_t i) { std::ignore = std::string(99, ' ').at(i); }),
               std::out_of_range);
}

TEST(Job, RunsForItsCallerOrNotAtAllWhileEveryThreadIsBusy) {
  std::promise<void> release;
  std::vector<Job<int>> blockers;
  for (const auto released = release.get_future().share(); blockers.size() < core_count();)
    blockers.emplace_back([released] { return released.wait(), 0; });
  std::atomic<int> runs = 0;
  {
    const Job<int> cancelled([&] { return runs += 10; });
    const Job<int> asked([&] { return ++runs; });
    EXPECT_FALSE(asked.ready());
    EXPECT_EQ(asked.get(), 1);
    EXPECT_TRUE(asked.ready());
  }
  release.set_value();
  for (const Job<int> last([] { return 0; }); !last.ready();) std::this_thread::yield();
  EXPECT_EQ(runs, 1);
}

TEST(CompileOnce, CompilesOnceForManyThreadsAndForgetsAFailure) {
  const std::string key =
      "test " + std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  EXPECT_THROW(compile_once(key, []() -> std::string { throw std::runtime_error("no"); }),
               std::runtime_error);
  std::atomic<int> compiles = 0;
  const auto compile = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return std::to_string(++compiles);
  };
  in_parallel(8, [&](std::size_t) { EXPECT_EQ(compile_once(key, compile), "1"); });
  EXPECT_EQ(compiles, 1);
}

}  // namespace
}  // namespace app
