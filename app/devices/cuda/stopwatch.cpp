#include "devices/cuda/stopwatch.hpp"

namespace app::cuda {

using tandem::check;

void Stopwatch::start() {
  if (idle_.empty()) {
    Stretch& made = idle_.emplace_back();
    check(cudaEventCreate(made.start.put()));
    check(cudaEventCreate(made.stop.put()));
  }
  running_.push_back(std::move(idle_.back()));
  idle_.pop_back();
  check(cudaEventRecord(running_.back().start.get(), stream_));
}

void Stopwatch::stop() { check(cudaEventRecord(running_.back().stop.get(), stream_)); }

double Stopwatch::take() {
  const Stretch& oldest = idle_.emplace_back(std::move(running_.at(0)));
  running_.pop_front();
  float milliseconds = 0;
  check(cudaEventSynchronize(oldest.stop.get()));
  check(cudaEventElapsedTime(&milliseconds, oldest.start.get(), oldest.stop.get()));
  return milliseconds;
}

}  // namespace app::cuda
