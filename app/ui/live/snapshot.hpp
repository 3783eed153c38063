#pragma once

#include "scenes/live/view.hpp"
#include "ui/views/tool.hpp"

namespace app::ui {

/// Returns the picture of one of the running plan's views, with the shape (H, W, 4). An image comes
/// at its own size, and any other view as the window shows it.
Array take_snapshot(const ToolContext& bench, const std::vector<live::View>& job_views,
                    std::size_t index);

}  // namespace app::ui
