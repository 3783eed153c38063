#pragma once

#include "scenes/draws/canvas.hpp"

namespace app::draws {

/// Binds the glyphs that kernels/draw/labels.kernel writes numbers with.
void bind_glyphs(Canvas& canvas, PassBuilder& pass);

/// Fills a rectangle with the background, and a line of UTF-8 text if that is not empty.
void add_title(Canvas& canvas, const Rect& rect, const std::string& text);

}  // namespace app::draws
