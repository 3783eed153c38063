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

TEST(KernelCache, WorksWhereItCannotWrite) {
  const ScratchFolder folder;
  EXPECT_EQ(compile_cached(
                "key", [] { return "binary"; }, folder.write("a file", "") / "cache"),
            "binary");
}

}  // namespace
}  // namespace app
