#pragma once

#include <filesystem>
#include <optional>

#include "plan/plan.hpp"

namespace app::folder {

/// The files that one reading of a scene asked for, as they were then.
class Files {
 public:
  /// Throws an InputError if the file cannot be read. It is remembered even so.
  const std::string& read(const std::filesystem::path& path);

  /// Adds a kernel's file, and all that it includes, to `sources`. Returns its key there.
  std::string read_source(const std::filesystem::path& path, Sources& sources);

  /// Follows a data file, which may be too large to compare, by its size and time of change.
  /// Returns a text that is made of those.
  const std::string& follow(const std::filesystem::path& path);

  /// Returns the same files as they are now. Comparing contents sees every way of saving: in place,
  /// by rename, through a link or over a network.
  [[nodiscard]] Files reread() const;

  bool operator==(const Files&) const = default;

 private:
  std::map<std::filesystem::path, std::optional<std::string>> contents_;
  std::map<std::filesystem::path, std::string> versions_;
};

}  // namespace app::folder
