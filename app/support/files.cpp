#include "support/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <format>
#include <sstream>

#include "support/errors.hpp"

namespace app {

namespace fs = std::filesystem;

std::ifstream open_input(const fs::path& path) {
  if (fs::is_directory(path))
    throw InputError(std::format("cannot read '{}': it is a directory", path.string()));
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw InputError(std::format("cannot read '{}': {}", path.string(), std::strerror(errno)));
  return file;
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << open_input(path).rdbuf();
  return std::move(text).str();
}

void require_writable(const fs::path& path) {
  if (fs::is_directory(path))
    throw InputError(std::format("cannot write '{}': it is a directory", path.string()));
  const fs::path decides = fs::exists(path) ? path : fs::absolute(path).parent_path();
  if (access(decides.c_str(), W_OK) != 0) {
    throw InputError(std::format("cannot write '{}': {}", path.string(), std::strerror(errno)));
  }
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& destination) {
    std::ofstream file(destination, std::ios::binary);
    if (file) write(file);
    file.close();
    if (!file)
      throw std::runtime_error(
          std::format("cannot write '{}': {}", path.string(), std::strerror(errno)));
  };
  // Renaming over a pipe or a device such as /dev/stdout would replace it.
  if (fs::exists(path) && !fs::is_regular_file(path)) return write_to(path);

  const fs::path target = fs::weakly_canonical(path);
  const fs::path partial = std::format("{}.{}.part", target.string(), gettid());
  try {
    write_to(partial);
    fs::rename(partial, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

fs::path unused_path(const std::string& stem, const std::string& extension) {
  fs::path path = stem + extension;
  for (int number = 2; fs::exists(path); ++number)
    path = std::format("{}-{}{}", stem, number, extension);
  return path;
}

}  // namespace app
