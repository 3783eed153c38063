#include "data/write_queue.hpp"

#include <algorithm>

namespace app {
namespace {

WriteQueue::Seconds time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace

WriteQueue::WriteQueue(Scalar scalar, ArrayShape shape, bool in_order, std::size_t max_bytes)
    : scalar_(scalar),
      shape_(std::move(shape)),
      in_order_(in_order),
      // With more arrays than cores, a core that finishes a write finds the next one waiting.
      capacity_(std::clamp<std::size_t>(max_bytes / (element_count(shape_) * size_of(scalar)), 1,
                                        in_order ? 2 : core_count() * 3 / 2 + 1)) {}

void WriteQueue::add(const std::function<void(Array&)>& fill,
                     std::function<void(const Array&)> write) {
  const bool reuse =
      writes_.size() == capacity_ || (!writes_.empty() && writes_.front().job.ready());
  const auto array = reuse ? finish_oldest() : std::make_shared<Array>(scalar_, shape_);
  fill_time_ += time_of([&] { fill(*array); });
  if (in_order_ && !writes_.empty()) static_cast<void>(writes_.back().job.get());
  writes_.push_back({array, Job<Seconds>([array, write = std::move(write)] {
                       return time_of([&] { write(*array); });
                     })});
}

void WriteQueue::finish() {
  while (!writes_.empty()) finish_oldest();
}

std::shared_ptr<Array> WriteQueue::finish_oldest() {
  write_time_ += writes_.front().job.get();
  std::shared_ptr<Array> array = std::move(writes_.front().array);
  writes_.pop_front();
  return array;
}

}  // namespace app
