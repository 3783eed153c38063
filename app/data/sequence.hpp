#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace app {

/// File names with a number in them, written as for ffmpeg: "frames/%04d.png".
class Sequence {
 public:
  /// Nothing if `pattern` has no %d or %0Nd. Any other % is part of the name.
  static std::optional<Sequence> parse(const std::string& pattern);

  [[nodiscard]] std::string name(std::uint64_t number) const;
  /// Returns the number whose file has this name, which is given without its folder.
  [[nodiscard]] std::optional<std::uint64_t> number_of(const std::string& file_name) const;

 private:
  std::string before_;
  std::string after_;
  int digits_ = 1;
};

}  // namespace app
