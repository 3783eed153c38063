#pragma once

// The child's side: everything that touches a driver.

#include <tandem/facts.hpp>

#include <functional>

namespace app::doctor {

/// Opens a hidden window and describes its OpenGL. Gives nothing if there is no display.
using WindowProbe = std::function<std::optional<tandem::diagnosis::GraphicsDevice>()>;

/// Runs one probe, and sends the parent {"value"} or {"error", "status"}. A probe is "cuda",
/// "driver", "egl", "vulkan", "window", "library=FILE" or "backend=NAME".
void answer_probe(const std::string& probe, const WindowProbe& window);

}  // namespace app::doctor
