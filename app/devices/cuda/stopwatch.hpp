#pragma once

#include <tandem/handle.hpp>

#include <deque>
#include <vector>

namespace app::cuda {

/// Times stretches of a stream's work, any number of which may be in flight.
class Stopwatch {
 public:
  explicit Stopwatch(cudaStream_t stream) : stream_(stream) {}

  void start();
  void stop();

  /// Returns the milliseconds of the oldest stretch not yet taken.
  double take();

 private:
  struct Stretch {
    tandem::UniqueEvent start;
    tandem::UniqueEvent stop;
  };

  cudaStream_t stream_;
  std::deque<Stretch> running_;
  std::vector<Stretch> idle_;
};

}  // namespace app::cuda
