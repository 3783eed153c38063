#pragma once

#include <chrono>
#include <deque>

#include "data/array.hpp"
#include "support/parallel.hpp"

namespace app {

/// Writes arrays of one type and shape on other cores, since compressing a picture takes far longer
/// than rendering it. The arrays are reused, which saves a page fault for every 4 KiB.
class WriteQueue {
 public:
  using Seconds = std::chrono::duration<double>;

  /// With `in_order`, each write begins after the previous one has ended. The queue holds at least
  /// one array, and otherwise at most `max_bytes`.
  WriteQueue(Scalar scalar, ArrayShape shape, bool in_order, std::size_t max_bytes);

  /// Calls `fill` now and `write` later. Waits while the queue is full, and throws the error of an
  /// earlier write.
  void add(const std::function<void(Array&)>& fill, std::function<void(const Array&)> write);
  void finish();

  /// Returns the time spent in `fill`, and in the writes that have ended, added over all threads.
  [[nodiscard]] Seconds fill_time() const { return fill_time_; }
  [[nodiscard]] Seconds write_time() const { return write_time_; }

 private:
  struct Write {
    std::shared_ptr<Array> array;
    Job<Seconds> job;
  };

  std::shared_ptr<Array> finish_oldest();

  Scalar scalar_;
  ArrayShape shape_;
  bool in_order_;
  std::size_t capacity_;
  std::deque<Write> writes_;
  Seconds fill_time_{};
  Seconds write_time_{};
};

}  // namespace app
