#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

namespace app::ui {

/// A file that says what a window is running. The window holds a lock on it, and removes it when it
/// ends in order. So a marker that nobody has locked was left by a window that crashed, was killed
/// or lost its device. Where the file cannot be written, nothing is recorded. The destructor
/// leaves the file, since an exception may be ending the window.
class RunMarker {
 public:
  /// Each window has a file of its own in `folder`. An empty path records nothing.
  explicit RunMarker(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// With `durable`, the text is on the disk on return, in case the whole machine then hangs.
  void write(const std::string& text, bool durable);
  void remove();

  struct Abandoned {
    std::filesystem::path path;
    /// The end of an earlier, longer text may follow it.
    std::string text;
  };
  /// Returns the markers that other windows have left.
  [[nodiscard]] std::vector<Abandoned> abandoned() const;

 private:
  std::filesystem::path folder_;
  std::string path_;
  std::string written_;
  std::optional<Descriptor> file_;
};

}  // namespace app::ui
