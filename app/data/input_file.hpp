#pragma once

#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "data/array.hpp"

namespace app {

/// Sees the shape that a file's header gives, before any memory is taken for the contents. It
/// refuses the file by throwing.
using ShapeCheck = std::function<void(const ArrayShape&)>;

inline constexpr std::string_view utf8_byte_order_mark = "\xef\xbb\xbf";

enum class InputFormat { npy, zip, png, jpeg, exr, ply, text };

/// Lets another thread follow the reading of a file, and stop it.
struct ReadProgress {
  /// The work that is done and the work that is expected, both counted in bytes.
  std::atomic<std::size_t> done = 0;
  std::atomic<std::size_t> total = 0;
  /// The least memory that a device needs for the largest array whose header has been read.
  std::atomic<std::size_t> largest_array = 0;
  std::atomic<bool> cancelled = false;
};

/// Throws an InputError if the host's memory cannot hold such an array.
void require_host_memory(const ArrayShape& shape, Scalar scalar);

/// A data file that many threads can read at once. It is not mapped, because a mapping of a file
/// that someone truncates ends the program. A pipe is read into memory first.
class InputFile {
 public:
  /// Throws an InputError that names the file if it cannot be read. Other errors do not name it.
  InputFile(const std::convertible_to<std::filesystem::path> auto& path,
            ReadProgress* progress = nullptr)
      : path_(path), progress_(progress) {
    open();
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t size() const;
  /// Returns the format that the first bytes show, whatever the file's name says.
  [[nodiscard]] std::optional<InputFormat> format() const;

  void read(std::size_t offset, std::span<std::byte> bytes) const;
  /// Returns all of the file, or its first `most` bytes.
  [[nodiscard]] std::string contents(std::size_t most = std::string::npos) const;
  void require_unchanged() const;

  /// A reader calls this before it allocates an array that a device will get whole. It throws as
  /// require_host_memory() does.
  void expect_array(const ArrayShape& shape, Scalar scalar) const;
  /// These report the work of decoding what was read. The second throws if reading is cancelled.
  void expect_work(std::size_t bytes) const;
  void count_work(std::size_t bytes) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void open();
  [[nodiscard]] struct stat status() const;

  std::filesystem::path path_;
  ReadProgress* progress_;
  /// This is null for a pipe.
  std::unique_ptr<std::FILE, Close> file_;
  struct stat opened_{};
  std::string piped_;
};

}  // namespace app
