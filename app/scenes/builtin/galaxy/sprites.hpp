#pragma once

#include "plan/scene.hpp"

namespace app::galaxy {

inline constexpr Camera first_camera{.pitch = 0.85F, .distance = 6.8F, .target = {0.1F, 0, 0.45F}};

/// Adds the draws that sum the bodies' light in an rgba16f image, and returns what records them.
std::function<void(const Camera&, Frame&)> add_sprites(Plan& plan, const Setup& setup,
                                                       ResourceId position, ResourceId look,
                                                       ResourceId light);

}  // namespace app::galaxy
