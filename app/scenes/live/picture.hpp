#pragma once

#include "scenes/draws/canvas.hpp"
#include "scenes/live/view.hpp"

namespace app::live {

/// Fills the canvas's view with a tandem::Picture.
void paint_picture(draws::Canvas& canvas, const draws::Values& pixels,
                   const std::shared_ptr<const Style>& style);

}  // namespace app::live
