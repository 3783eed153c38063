#pragma once

#include <tandem/facts.hpp>

namespace app {

/// Returns the libraries that EGL's and Vulkan's manifests name, including those that a variable
/// hides from the loaders, and NVIDIA's two by name. It only reads files: none is loaded yet.
std::vector<tandem::diagnosis::Library> find_driver_libraries();

/// Explains why the API's loader found no device: its driver is absent, hidden by a variable, fails
/// to load, or loads and does not start. scripts/setup.sh tells these apart by their words.
std::string why_no_driver(tandem::diagnosis::Api api);

}  // namespace app
