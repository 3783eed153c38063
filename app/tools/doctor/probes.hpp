#pragma once

// Everything that touches a driver runs here, in a child process.

#include <tandem/facts.hpp>

#include <functional>

namespace app::doctor {

/// Opens a hidden window and describes its OpenGL. Gives nothing if there is no display.
using WindowProbe = std::function<std::optional<tandem::diagnosis::GraphicsDevice>()>;

/// Runs one probe, and sends the parent {"value"} or {"error", "status"}. A probe is "cuda",
/// "driver", "egl", "vulkan", "window", "library=FILE" or "backend=NAME". The process dies with its
/// parent, and leaves no core file.
void answer_probe(const std::string& probe, const WindowProbe& window);

}  // namespace app::doctor
