#pragma once

// Tests find controls by name. If TANDEM_CONTROL_MAP names a file, the window keeps there a JSON
// object with the center of each named control.

#include <string>

namespace app::ui {

/// Names the item that was just added. Only a label's visible text counts.
void name_control(const std::string& label);
/// Ends a frame's map.
void write_control_map();

}  // namespace app::ui
