#pragma once

#include <memory>

#include "data/array.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace app {

/// Encodes an MP4 file with the ffmpeg in PATH. Nothing appears at `path` until finish() succeeds.
class VideoWriter {
 public:
  /// Throws an InputError if ffmpeg cannot be started.
  VideoWriter(std::filesystem::path path, unsigned width, unsigned height);

  /// `pixels` is height × width × 4 bytes. Both of these throw if ffmpeg has failed.
  void add(const Array& pixels);
  void finish();

 private:
  [[noreturn]] void fail(int status) const;

  std::filesystem::path path_;
  Descriptor encoded_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace app
