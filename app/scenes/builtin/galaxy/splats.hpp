#pragma once

#include "scenes/builtin/galaxy/multipole.hpp"

namespace app::galaxy {

/// Adds the kernels that sum the bodies' light in an rgba16f image, and returns what records them.
/// They look like the sprites, but suit millions of bodies. They also outline as many of the
/// tree's cells as the `cells` parameter asks for, so the tree must then be built first.
std::function<void(const FrameInput&, Frame&)> add_splats(Plan& plan, const Setup& setup,
                                                          ResourceId position, ResourceId look,
                                                          ResourceId light, const Multipole& tree);

}  // namespace app::galaxy
