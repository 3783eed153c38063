#pragma once

#include "ui/window/platform.hpp"

namespace app::ui {

inline constexpr std::uint16_t default_port = 8765;

struct ServeOptions {
  /// If this is taken, another is used, and stderr says so. 0 means any free port.
  std::uint16_t port = default_port;
  /// The window has this size until a page opens.
  Extent size{1440, 810};
  /// If the program has restarted, this is its url() from before, which open pages still use.
  std::string previous_url;
};

/// Starts a web server, and returns the platform that shows the window on its page. That needs no
/// display and no GLFW.
std::shared_ptr<Platform> serve(const ServeOptions& options);

/// Returns the lines that tell the user how to reach the address from another computer.
std::string how_to_connect(const std::string& url);

}  // namespace app::ui
