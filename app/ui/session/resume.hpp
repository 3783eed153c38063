#pragma once

// A window never resumes unasked what was running when one crashed or lost its device.

#include "ui/session/session.hpp"

namespace app::ui {

/// Returns the session that a new window starts with. After a crash or a lost device, it leaves out
/// what was running, which moves to the settings' `not_resumed`, and its notice says how to get
/// that back. `scene_is_typed` means that the command line chooses the scene.
Session first_session(SettingsFile& file, bool scene_is_typed);

}  // namespace app::ui
