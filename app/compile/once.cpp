#include "compile/once.hpp"

#include <atomic>
#include <mutex>
#include <optional>

#include "compile/cache.hpp"
#include "support/recently_used.hpp"

namespace app {
namespace {

struct Result {
  std::mutex compiling;
  std::optional<std::string> binary;
  std::atomic<std::size_t> size = 0;
};

std::shared_ptr<Result> result_for(const std::string& wanted) {
  // The cache is never destroyed, since another thread may be compiling when a library calls
  // exit().
  static auto& recent = *new RecentlyUsed<Result>(
      compile_memory_limit,
      [](const std::string& key, const Result& result) { return key.size() + result.size; });
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return recent.get(wanted);
}

}  // namespace

std::string compile_once(const std::string& key, const std::function<std::string()>& compile) {
  const std::shared_ptr<Result> result = result_for(key);
  const std::scoped_lock lock(result->compiling);
  if (!result->binary) result->size = result->binary.emplace(compile_cached(key, compile)).size();
  return *result->binary;
}

}  // namespace app
