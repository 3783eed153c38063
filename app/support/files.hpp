#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

namespace app {

/// Opens a file or pipe for binary reading, or throws an InputError that names it and the cause.
std::ifstream open_input(const std::filesystem::path& path);

std::string read_file(const std::filesystem::path& path);

/// Throws an InputError now if write_file could not create `path` later.
void require_writable(const std::filesystem::path& path);

/// Writes the file whole or not at all: an existing one is replaced only after `write` succeeds,
/// and keeps its permissions. Neither a failure nor Ctrl-C leaves a temporary file.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// STEM.EXTENSION in the working directory, or STEM-2.EXTENSION and so on if that exists.
std::filesystem::path unused_path(const std::string& stem, const std::string& extension);

}  // namespace app
