#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace app {

enum class FileType { npy, png, jpeg };

/// By the extension, in any case. Anything unknown is taken for .npy.
FileType file_type(const std::filesystem::path& path);

/// What 8-bit values stand for in the resource.
inline Bytes meaning_in(const Resource& resource) {
  return resource.kind == Kind::image ? Bytes::colours : Bytes::numbers;
}

/// Reads a file as the scene's resource `name`. Throws an InputError that names the file, what it
/// holds and what was expected.
Array load_resource(const Scene& scene, const std::string& name, const std::filesystem::path& path);

/// For a file that comes without a resource's name: the resource that its own name starts with,
/// or else the first that it fits.
std::pair<std::string, Array> load_any_resource(const Scene& scene,
                                                const std::filesystem::path& path);

}  // namespace app
