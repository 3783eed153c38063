#pragma once

#include "plan/plan.hpp"

namespace app {

/// Some neighboring numbers of one type in each element of a resource: all of its channels, one of
/// them, or a field of a struct.
struct Series {
  ResourceId resource = 0;
  /// Examples are "position", "position.x" and "bodies.mass".
  std::string name;
  /// This is the type's name in scene.toml.
  std::string type;
  Scalar scalar = Scalar::f32;
  /// These three count numbers of that type, and `stride` is the size of an element.
  unsigned first_channel = 0;
  unsigned channels = 1;
  unsigned stride = 1;
  /// The resource's elements along each axis.
  Size3 size;
  /// This has a name for each channel if there are several.
  std::vector<std::string> channel_names;

  bool operator==(const Series&) const = default;
  /// Returns `count` of the channels, starting at `first`.
  [[nodiscard]] Series part(unsigned first, unsigned count = 1) const;
  /// Returns the size as "640 × 480".
  [[nodiscard]] std::string describe_size() const;
  /// Returns an element's index as "[7]" or "[x, y]".
  [[nodiscard]] std::string describe_element(std::size_t element) const;
  /// Returns the shortest text that reads back as the same number of this type.
  [[nodiscard]] std::string exact_text(double value) const;
};

/// The true shapes of arrays that a plan holds in flat buffers, by the buffers' names.
using ArrayShapes = std::map<std::string, ArrayShape>;

/// Returns a series for each resource of the scene, or for each field if it holds structs. Scratch
/// resources come last, and those that Tandem adds for its own passes are left out.
std::vector<Series> list_series(const Plan& plan, const ArrayShapes& shapes = {});

/// Returns the series or single channel that has the name, if there is one.
std::optional<Series> find_series(const std::vector<Series>& all, std::string_view name);

}  // namespace app
