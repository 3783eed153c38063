#pragma once

#include <atomic>
#include <iostream>
#include <string_view>

namespace app {

/// Prints and counts the complaints of Vulkan's validation layer and of GL's debug output.
class DriverLog {
 public:
  void report(std::string_view api, std::string_view message) {
    ++count_;
    std::cerr << "tandem: " << api << " validation: " << message << '\n';
  }

  [[nodiscard]] unsigned count() const { return count_; }

 private:
  std::atomic<unsigned> count_ = 0;
};

}  // namespace app
