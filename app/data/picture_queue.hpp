#pragma once

#include <deque>
#include <filesystem>
#include <variant>

#include "data/array.hpp"
#include "data/file_type.hpp"
#include "support/parallel.hpp"

namespace app {

/// Writes PNGs and JPEGs on other cores, since compressing one takes far longer than rendering it.
class PictureQueue {
 public:
  /// Waits while the cores are busy, or too much memory is held. Throws an earlier file's failure.
  void add(std::filesystem::path path, FileType type, Array pixels);
  void finish() { wait_until(0); }

 private:
  void wait_until(std::size_t most_left);

  std::deque<Job<std::monostate>> writing_;
};

}  // namespace app
