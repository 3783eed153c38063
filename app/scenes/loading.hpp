#pragma once

#include <filesystem>

#include "plan/scene.hpp"
#include "support/errors.hpp"

namespace app {

/// Opens the device that the scene will run on, and returns its limits.
using DeviceQuery = std::function<DeviceTraits()>;

/// Returns what 8-bit values stand for in the resource.
inline Bytes meaning_in(const Resource& resource) {
  return resource.kind == Kind::image ? Bytes::colours : Bytes::numbers;
}

/// Reads a file of any supported format as the scene's resource `name`. Throws an
/// InputError that names the file, what it holds and what was expected. With `device`, a large file
/// that the device could not hold is refused from its header.
Array load_resource(const Scene& scene, const std::string& name, const std::filesystem::path& path,
                    const DeviceQuery& device = {});

struct NoResourceFits : InputError {
  using InputError::InputError;
};

/// Loads a file that comes without a resource's name into the resource that its own name starts
/// with, or else, for a .npy file, PNG or JPEG, the first that it fits. Throws NoResourceFits if
/// there is none.
std::pair<std::string, Array> load_any_resource(const Scene& scene,
                                                const std::filesystem::path& path);

}  // namespace app
