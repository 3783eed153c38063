#pragma once

#include <tandem/facts.hpp>

namespace app::doctor {

/// The libraries that EGL's and Vulkan's manifests name, including those that a variable hides
/// from the loaders, and NVIDIA's two by name. It only reads files: none is loaded yet.
std::vector<tandem::diagnosis::Library> find_driver_libraries();

}  // namespace app::doctor
