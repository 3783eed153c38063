#include "support/recently_used.hpp"

#include <gtest/gtest.h>

namespace app {
namespace {

TEST(RecentlyUsed, KeepsWhatIsHeldAndABoundedNumberOfOthers) {
  RecentlyUsed<int> cache;
  const std::shared_ptr held = cache.get("held", -1);
  const std::weak_ptr dropped = cache.get("dropped", -2);
  for (int i = 0; i < 1000; ++i) {
    EXPECT_EQ(*cache.get("in use", i), 0);
    EXPECT_EQ(*cache.get(std::to_string(i), i), i);
  }
  EXPECT_EQ(cache.get("held", 0), held);
  EXPECT_TRUE(dropped.expired());
  EXPECT_EQ(cache.size(), 65);
}

}  // namespace
}  // namespace app
