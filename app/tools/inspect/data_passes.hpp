#pragma once

#include "engine/instruments.hpp"
#include "scenes/draws/draws.hpp"
#include "tools/inspect/data_reader.hpp"

namespace app {

/// A `picture` is a field, or a plot for one axis. `space` is points, or a volume for three axes.
enum class DataDisplay { picture, space, table };

/// Tells whether the series can be shown with DataDisplay::space.
bool has_space_display(const Series& series);

/// What the Data view's picture shows. A change of it changes the plan.
struct DataPictureChoice {
  /// If the plan has no series of this name, its first one is shown.
  std::string series;
  /// If this is unset, a list of positions is shown as points, and all else as a picture.
  std::optional<DataDisplay> display;
  Extent size;
  ArrayShapes shapes;

  bool operator==(const DataPictureChoice&) const = default;
};

/// These can change in any frame.
struct DataPictureStyle {
  std::size_t color_map = 0;
  bool logarithmic = false;
  unsigned slice = 0;

  bool operator==(const DataPictureStyle&) const = default;
};

/// What the Data view has added to a plan.
struct DataPasses {
  std::vector<Series> series;
  Series chosen;
  DataDisplay display = DataDisplay::table;
  std::optional<draws::Picture> picture;
  /// This says why there is no picture, if the series cannot be drawn.
  std::string obstacle;
  DataReader reader;
};

/// Returns an extension whose result is a DataPasses. The plan's own passes stay as they are.
std::shared_ptr<const PlanExtension> data_extension(DataPictureChoice choice,
                                                    std::shared_ptr<const DataPictureStyle> style);

}  // namespace app
