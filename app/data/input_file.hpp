#pragma once

#include <sys/stat.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>

#include "data/array.hpp"
#include "data/file_type.hpp"

namespace app {

/// Sees the shape that a file's header gives, before any memory is taken for the contents. It
/// refuses the file by throwing.
using ShapeCheck = std::function<void(const ArrayShape&)>;

/// A data file that many threads can read at once. It is not mapped, because a mapping of a file
/// that someone truncates ends the program. A pipe is read into memory first.
class InputFile {
 public:
  /// Throws an InputError that names the file if it cannot be read. Other errors do not name it.
  InputFile(const std::convertible_to<std::filesystem::path> auto& path) : path_(path) { open(); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t size() const;
  /// Returns the type that the first bytes show, whatever the file's name says.
  [[nodiscard]] std::optional<FileType> type() const;

  void read(std::size_t offset, std::span<std::byte> bytes) const;
  /// Returns all of the file, or its first `most` bytes.
  [[nodiscard]] std::string contents(std::size_t most = std::string::npos) const;
  void require_unchanged() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void open();
  [[nodiscard]] struct stat status() const;

  std::filesystem::path path_;
  /// This is null for a pipe.
  std::unique_ptr<std::FILE, Close> file_;
  struct stat opened_{};
  std::string piped_;
};

}  // namespace app
