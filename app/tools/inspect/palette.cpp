#include "tools/inspect/palette.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace app {

Rgba distinct_colour(std::uint32_t number) {
  static const auto colours = [] {
    std::array<Rgba, 233> all{};
    for (float hue = 0.58F; Rgba& colour : all) {
      const auto channel = [&](float peak) {
        return 160 + 88 * std::cos(2 * std::numbers::pi_v<float> * (hue - peak));
      };
      colour = Rgba(channel(0), channel(0.36F), channel(0.64F), 255);
      hue += 1 / std::numbers::phi_v<float>;
    }
    return all;
  }();
  return colours[number % colours.size()];
}

Rgba heat_colour(float share) {
  static const auto colours = [] {
    const std::array<glm::vec3, 5> stops{
        {{4, 4, 14}, {72, 24, 128}, {196, 52, 96}, {250, 146, 40}, {255, 246, 180}}};
    std::array<Rgba, 256> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      const float between = static_cast<float>(i % 64) / 63;
      all[i] = Rgba(glm::mix(stops[i / 64], stops[i / 64 + 1], between), 255);
    }
    return all;
  }();
  return colours[static_cast<std::size_t>(255 * std::clamp(share, 0.0F, 1.0F))];
}

}  // namespace app
