#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <vector>

namespace app::ui {

/// Keeps the files of one drop on the page, in a temporary folder that only the user can enter and
/// that goes when this does. Every call throws if a file cannot be taken.
class Uploads {
 public:
  Uploads();
  Uploads(const Uploads&) = delete;
  Uploads& operator=(const Uploads&) = delete;
  ~Uploads();

  /// Begins the next file.
  void add(const std::string& name);
  void append(std::string_view bytes);
  /// Completes the last file.
  void finish();

  /// Returns the files, or their folder if they are a scene.
  [[nodiscard]] std::vector<std::filesystem::path> paths() const;

 private:
  void check_file() const;

  std::filesystem::path root_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  std::ofstream file_;
  std::size_t bytes_ = 0;
};

}  // namespace app::ui
