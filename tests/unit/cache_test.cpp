#include "compile/cache.hpp"

#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"

namespace app {
namespace {

TEST(KernelCache, CompilesOncePerKeyAndAgainAfterDamage) {
  const ScratchFolder folder;
  int compiled = 0;
  const auto get = [&](const std::string& key) {
    return compile_cached(key, [&] { return key + std::to_string(++compiled); }, folder.path());
  };
  EXPECT_EQ(get("a"), "a1");
  EXPECT_EQ(get("b"), "b2");
  EXPECT_EQ(get("a"), "a1");
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    resize_file(entry, entry.file_size() - 1);
  EXPECT_EQ(get("a"), "a3");
}

TEST(KernelCache, DropsTheLeastRecentlyUsedEntriesToStayWithinItsLimit) {
  namespace fs = std::filesystem;
  constexpr std::size_t limit = 200'000;
  const ScratchFolder folder;
  const fs::path other = folder.write("not an entry", "");
  const auto compiles = [&](const std::string& key) {
    // Ageing every file makes the order independent of the clock's resolution.
    for (const auto& entry : fs::directory_iterator(folder.path()))
      last_write_time(entry, entry.last_write_time() - std::chrono::minutes(1));
    bool compiled = false;
    const auto compile = [&] { return compiled = true, std::string(10'000, 'x'); };
    compile_cached(key, compile, folder.path(), limit);
    return compiled;
  };
  EXPECT_TRUE(compiles("in use"));
  for (int edit = 0; edit < 100; ++edit) {
    EXPECT_TRUE(compiles(std::to_string(edit)));
    EXPECT_FALSE(compiles("in use"));
    std::uintmax_t total = 0;
    for (const auto& entry : fs::directory_iterator(folder.path())) total += entry.file_size();
    EXPECT_LE(total, limit);
  }
  EXPECT_FALSE(compiles("95"));
  EXPECT_TRUE(compiles("0"));
  EXPECT_TRUE(exists(other));
}

TEST(KernelCache, WorksWhereItCannotWrite) {
  const ScratchFolder folder;
  EXPECT_EQ(compile_cached(
                "key", [] { return "binary"; }, folder.write("a file", "") / "cache"),
            "binary");
}

}  // namespace
}  // namespace app
