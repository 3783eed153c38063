#pragma once

#include "data/dataset.hpp"
#include "scenes/view/shape.hpp"

namespace app::view {

/// A dataset, and where it came from.
struct Entry {
  std::filesystem::path file;
  Dataset dataset;
  /// How the array is shown, if its shape is not to decide that.
  std::optional<ViewKind> kind;
  /// Words for the title, which follow the description.
  std::string remark;
  std::optional<std::array<double, 2>> x_range;

  /// Returns the file's name, and the dataset's if it has one.
  [[nodiscard]] std::string label() const;
};

/// Tells whether the name of the file says that it may hold faces, colors or normals for another.
bool may_join_another_file(const std::filesystem::path& file);

/// Returns an entry for each view. Tables become points, fields or a plot of each column. Arrays
/// with names such as "faces" and "colors" join the positions that they belong to.
std::vector<Entry> arrange(std::vector<Entry> entries);

}  // namespace app::view
