// Uses each threaded class as the app does, for ThreadSanitizer to watch.

#include <gtest/gtest.h>

#include <atomic>
#include <cstdio>
#include <numeric>
#include <semaphore>

#include "compile/cache.hpp"
#include "compile/once.hpp"
#include "data/png.hpp"
#include "data/write_queue.hpp"
#include "scenes/user/watcher.hpp"
#include "support/scratch_folder.hpp"
#include "support/thread_pool.hpp"
#include "ui/recovery/loss_handler.hpp"

namespace app {

/// Takes the place of the real one, whose compilers are not instrumented.
Scene folder::open_scene(const std::filesystem::path& folder, Files& files, Target /*glsl*/) {
  return {.name = files.read(folder / "name")};
}

namespace {

/// Like a pipeline, it uses its device when it is destroyed.
std::shared_ptr<int> child_of(int& device) {
  return {&device, [](int* parent) { ++*parent; }};
}

TEST(Job, DestroysItsValueBeforeItsDestructorReturns) {
  for (int round = 0; round < 2000; ++round) {
    int device = 0;
    {
      const Job<std::shared_ptr<int>> job([&] { return child_of(device); });
      // Half of the jobs are run by their owner, while the pool still has them in its queue.
      while (round % 2 == 0 && round < 200 && !job.ready()) std::this_thread::yield();
      ASSERT_EQ(job.get().get(), &device);
    }
    ASSERT_EQ(device, 1);
  }
}

TEST(Job, DestroysItsCapturesOnItsOwnersThread) {
  for (const bool finished : {false, true}) {
    std::thread::id destroyer;
    {
      std::shared_ptr<void> capture(nullptr,
                                    [&](void*) { destroyer = std::this_thread::get_id(); });
      const Job<int> job([capture = std::move(capture)] { return 0; });
      while (finished && !job.ready()) std::this_thread::yield();
    }
    EXPECT_EQ(destroyer, std::this_thread::get_id());
  }
}

[[noreturn]] void exit_during_a_job() {
  std::atomic<bool> begun = false;
  const Job<int> job([&] {
    static const std::string table(100, 'x');
    begun = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return std::fprintf(stderr, "the job read %c\n", table.back());
  });
  while (!begun) std::this_thread::yield();
  std::exit(0);
}

TEST(JobDeathTest, FinishesBeforeExitDestroysStatics) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_during_a_job(), testing::ExitedWithCode(0), "the job read x");
}

TEST(CompileOnce, KeepsOnlyTheRecentResultsInMemory) {
  // With no folder for the disk cache, whatever leaves the memory is compiled again.
  ASSERT_EQ(setenv("XDG_CACHE_HOME", "/dev/null", 1), 0);
  const auto compiles = [](const std::string& key) {
    bool compiled = false;
    const std::string binary = key + std::string(compile_memory_limit / 16, 'x');
    EXPECT_TRUE(compile_once(key, [&] { return compiled = true, binary; }) == binary);
    return compiled;
  };
  in_parallel(200, [&](std::size_t i) { compiles("shared " + std::to_string(i % 40)); });
  EXPECT_TRUE(compiles("in use"));
  for (int edit = 0; edit < 40; ++edit) {
    EXPECT_TRUE(compiles(std::to_string(edit)));
    EXPECT_FALSE(compiles("in use"));
  }
  EXPECT_FALSE(compiles("35"));
  EXPECT_TRUE(compiles("0"));
}

TEST(KernelCache, GivesTheRightBinaryWhileOthersWriteAndTrim) {
  const ScratchFolder folder;
  in_parallel(400, [&](std::size_t i) {
    const std::string key = std::to_string(i * i % 23);
    EXPECT_EQ(compile_cached(key, [&] { return key + "!"; }, folder.path(), 40'000), key + "!");
  });
}

TEST(WriteQueue, ReusesAnArrayOnlyAfterItIsWritten) {
  for (const bool in_order : {false, true}) {
    std::vector<int> expected(200);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> written(expected.size(), -1);
    std::size_t next = 0;
    WriteQueue queue(Scalar::i32, {1}, in_order, 1024);
    for (const int index : expected) {
      queue.add([&](Array& array) { array.as<int>()[0] = index; },
                [&, index](const Array& array) {
                  written[in_order ? next++ : static_cast<std::size_t>(index)] = array.as<int>()[0];
                });
    }
    queue.finish();
    EXPECT_EQ(written, expected);
  }
}

TEST(Watcher, HandsOverEachSave) {
  const ScratchFolder scratch;
  std::counting_semaphore<> woken(0);
  scratch.write("name", "0");
  folder::Watcher watcher(scratch.path(), {}, [&] { woken.release(); });
  for (int save = 0; save < 5; ++save) {
    std::optional<folder::Revision> revision;
    while (!(revision = watcher.take({.warp_size = 8}))) std::this_thread::yield();
    woken.acquire();
    EXPECT_EQ(revision->scene->name, std::to_string(save));
    rename(scratch.write("saving", std::to_string(save + 1)), scratch / "name");
  }
}

[[noreturn]] void hang_until_the_loss_is_handled() {
  const std::string name = "the handler";
  const DeviceLossProbe probe([] { return std::optional<DeviceLoss>({Driver::all, "lost"}); });
  const DeviceLossHandler handler(
      [&](const DeviceLoss&) { std::fprintf(stderr, "%s ran\n", name.c_str()); });
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

TEST(DeviceLossDeathTest, CallsTheHandlerFromItsOwnThread) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(hang_until_the_loss_is_handled(), testing::ExitedWithCode(1), "the handler ran");
}

TEST(ThreadPool, RunsWorkInOrderOnOneThreadAndThenItsExitFunction) {
  int exits = 0;
  std::vector<int> order;
  std::binary_semaphore done(0);
  {
    ThreadPool pool(1, [&] { ++exits; });
    for (int index = 0; index < 3; ++index)
      pool.add([&, index] { order.push_back(index); }, Urgency::needed);
    pool.add([&] { done.release(); }, Urgency::needed);
    done.acquire();
    EXPECT_EQ(order, (std::vector{0, 1, 2}));
    for (int index = 0; index < 100; ++index) pool.add([&] { order.clear(); }, Urgency::needed);
  }
  EXPECT_EQ(exits, 1);
}

}  // namespace
}  // namespace app
