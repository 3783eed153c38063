#pragma once

#include <algorithm>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace app {

/// Calls `work` with each index below `count`, on all cores, and waits for it.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  const std::size_t workers = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<void>> jobs;
  jobs.reserve(workers);
  for (std::size_t worker = 0; worker < workers; ++worker) {
    jobs.push_back(std::async(std::launch::async, [=, &work] {
      for (std::size_t i = count * worker / workers; i < count * (worker + 1) / workers; ++i)
        work(i);
    }));
  }
  for (auto& job : jobs) job.get();
}

}  // namespace app
