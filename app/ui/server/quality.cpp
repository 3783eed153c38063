#include "ui/server/quality.hpp"

#include <array>

namespace app::ui {
namespace {

constexpr std::array<Quality, 12> levels{{{1, 90, 1.25},
                                          {1, 82, 0.9},
                                          {1, 70, 0.66},
                                          {1, 55, 0.5},
                                          {1, 40, 0.4},
                                          {2, 80, 0.3},
                                          {2, 65, 0.21},
                                          {2, 45, 0.15},
                                          {3, 55, 0.09},
                                          {4, 50, 0.055},
                                          {6, 45, 0.028},
                                          {12, 45, 0.01}}};

}  // namespace

const Quality& QualityControl::current() const { return levels.at(level_); }

void QualityControl::adjust(std::size_t bytes, std::size_t allowed,
                            std::chrono::steady_clock::time_point now) {
  const double affordable =
      current().cost * static_cast<double>(allowed) / static_cast<double>(bytes + 1);
  // The margins and the pause keep the picture from flickering between two qualities.
  if (current().cost > 1.1 * affordable) {
    while (level_ + 1 < levels.size() && current().cost > affordable) ++level_;
    may_rise_at_ = now + std::chrono::seconds(1);
  } else if (level_ > 0 && levels.at(level_ - 1).cost < 0.9 * affordable && now >= may_rise_at_) {
    --level_;
  }
}

}  // namespace app::ui
