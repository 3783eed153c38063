#include "scenes/user/parse_draws.hpp"

#include <algorithm>
#include <format>

#include "data/struct_type.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

using draws::Number;
using Sizes = std::vector<Size3>;

std::vector<Entry> items_of(const Entry& entry, std::size_t count, std::string_view what) {
  std::vector<Entry> items = entry.items();
  if (items.size() != count) entry.refuse(std::format("'{}' must be {}", entry.key(), what));
  return items;
}

/// Reads the keys that several kinds of draws share.
class DrawReader {
 public:
  DrawReader(const Entry& entry, Scope& scope) : entry_(entry), scope_(scope) {}

  DrawEntry points() {
    allow({"points", "colors", "color", "radius", "size", "glow", "brightness", "shading"});
    draws::Points points{.positions = positions("points"), .coloring = coloring()};
    const auto radius = entry_.find("radius");
    points.radius_in_w = !radius && points.positions.channels == 4;
    if (radius && !(radius->is_text() && radius->text() == "auto"))
      points.radius = number(*radius, 0);
    points.size = number("size", 0);
    points.glow = flag("glow", false);
    points.brightness = number("brightness", 0);
    points.shading = flag("shading", true);
    return [points](const Sizes& sizes) {
      draws::Points sized = points;
      group(sized.positions, sized.coloring, sizes);
      return sized;
    };
  }

  DrawEntry mesh(const std::string& key) {
    const bool lines = key == "lines";
    allow({key, "indices", lines ? "width" : "normals", "colors", "color", "vertex", "fragment",
           "read", "arguments"});
    draws::Mesh mesh{.primitive = lines ? Primitive::lines : Primitive::triangles,
                     .positions = positions(key),
                     .coloring = coloring(),
                     .width = number("width", 0, 64),
                     .shaders = {scope_.source(entry_, "vertex"), scope_.source(entry_, "fragment"),
                                 shader_bindings()}};
    if (const auto indices = entry_.find("indices")) mesh.indices = buffer(*indices);
    if (const auto normals = entry_.find("normals")) mesh.normals = buffer(*normals);
    return [mesh, arguments = shader_arguments()](const Sizes& sizes) {
      draws::Mesh sized = mesh;
      group(sized.positions, sized.coloring, sizes);
      if (sized.normals) group(*sized.normals, sizes);
      for (const Value& value : arguments) {
        sized.shaders.arguments.emplace_back(
            Argument{value.name, value.type},
            [=](const FrameInput& input) { return typed(value.type, value.at({input, sizes})); });
      }
      return sized;
    };
  }

  DrawEntry field() {
    allow({"field", "slice"});
    draws::Field field{with_channel(array("field", 2, 3)), scale(), number("slice", 0)};
    // A fourth channel is seldom an opacity in a simulation, and colors may pass white.
    if (!field.values.magnitude && field.values.channels >= 3) {
      field.values.channels = 3;
      const bool bytes =
          field.values.scalar == Scalar::u8 && resource(field.values).kind == Kind::buffer;
      if (!entry_.find("range"))
        field.scale = {.low = 0, .high = bytes ? 255 : 1, .logarithmic = field.scale.logarithmic};
    }
    return [field](const Sizes&) { return field; };
  }

  DrawEntry volume() {
    allow({"volume", "mode", "density", "level", "slices", "box"});
    draws::Volume volume{with_channel(array("volume", 3, 3)), scale(),
                         choice("mode", {"composite", "maximum", "isosurface", "slices"}),
                         number("density", 0), number("level")};
    if (const auto slices = entry_.find("slices")) {
      std::ranges::transform(items_of(*slices, 3, "[x, y, z]"), volume.slices.begin(),
                             [&](const Entry& each) { return number(each); });
    }
    if (const auto box = entry_.find("box")) {
      const std::vector<Entry> corners =
          items_of(*box, 2, "two corners, as in [[0, 0, 0], [1, 1, 1]]");
      const auto [low, high] =
          volume.box.emplace(std::array{read_vector(corners[0]), read_vector(corners[1])});
      if (low.x >= high.x || low.y >= high.y || low.z >= high.z)
        box->refuse("the first corner of 'box' must be below the second along every axis");
    }
    return [volume](const Sizes&) { return volume; };
  }

  DrawEntry plot() {
    entry_.allow_only({"plot", "channel", "range", "log"});
    return [plot = draws::Plot{with_channel(array("plot", 1, 3)), scale()}](const Sizes&) {
      return plot;
    };
  }

 private:
  void allow(Names keys) const {
    keys.insert(keys.end(), {"channel", "colormap", "range", "log", "colorbar"});
    entry_.allow_only(keys);
  }

  [[nodiscard]] bool flag(std::string_view key, bool usual) const {
    const auto given = entry_.find(key);
    return given ? given->flag() : usual;
  }

  [[nodiscard]] const Parameter& parameter(const Entry& name) const {
    const std::vector<Parameter>& table = scope_.scene.parameters;
    return table[name.choice(names_of(table), "parameter")];
  }

  /// Reads a number or the name of a parameter.
  [[nodiscard]] Number number(const Entry& given, double least = -1e38, double most = 1e38) const {
    if (!given.is_text()) return given.number(least, most);
    const Parameter& named = parameter(given);
    if (named.values == app::Values::color)
      given.refuse(std::format("'{}' is not a number", named.name));
    return {[name = named.name](const FrameInput& input) { return input.parameters[name]; }};
  }

  [[nodiscard]] Number number(std::string_view key, double least = -1e38,
                              double most = 1e38) const {
    const auto given = entry_.find(key);
    return given ? number(*given, least, most) : Number();
  }

  /// Reads one of `names`, or a parameter whose choices are among them, as an index into `names`.
  [[nodiscard]] Number choice(std::string_view key, const Names& names) const {
    const auto given = entry_.find(key);
    if (!given) return {};
    const std::vector<Parameter>& table = scope_.scene.parameters;
    const auto named = std::ranges::find(table, given->text(), &Parameter::name);
    if (named == table.end() || named->choices.empty())
      return static_cast<double>(given->choice(names, key));
    std::vector<double> indices;
    for (const std::string& each : named->choices) {
      const auto found = std::ranges::find(names, each);
      if (found == names.end()) {
        given->refuse(std::format("'{}' offers '{}', but a {} is one of: {}", named->name, each,
                                  key, join(names, ", ")));
      }
      indices.push_back(static_cast<double>(found - names.begin()));
    }
    return {[indices, name = named->name](const FrameInput& input) {
      return indices.at(input.parameters.count(name));
    }};
  }

  [[nodiscard]] draws::ColorScale scale() const {
    draws::ColorScale scale{.color_map = choice("colormap", draws::color_map_names()),
                            .color_bar = flag("colorbar", true)};
    const auto log = entry_.find("log");
    if (log) scale.logarithmic = log->is_text() ? number(*log) : Number(log->flag() ? 1 : 0);
    if (const auto range = entry_.find("range")) {
      const std::vector<Entry> ends = items_of(*range, 2, "[low, high]");
      const auto end = [&](const Entry& given) {
        if (given.is_text()) return given.text() == "auto" ? Number() : number(given);
        if (log && !log->is_text() && log->flag() && given.number() <= 0)
          given.refuse("the 'range' of a logarithmic scale must be positive");
        return number(given);
      };
      scale.low = end(ends[0]);
      scale.high = end(ends[1]);
    }
    return scale;
  }

  [[nodiscard]] const ResourceEntry& resource(const draws::Values& values) const {
    return scope_.scene.resources[values.resource];
  }

  /// Reads "NAME", or "NAME.FIELD" for a buffer of structs.
  [[nodiscard]] draws::Values values(const Entry& given) const {
    const std::vector<ResourceEntry>& resources = scope_.scene.resources;
    std::vector<draws::Values> all;
    Names names;
    for (ResourceId id = 0; id < resources.size(); ++id) {
      const ElementFormat format = resources[id].format;
      if (format.structure == nullptr) {
        names.push_back(resources[id].name);
        all.push_back({.resource = id, .channels = format.channels, .scalar = format.scalar});
        continue;
      }
      for (const StructField& field : format.structure->fields) {
        const std::size_t bytes = size_of(field.scalar);
        names.push_back(resources[id].name + '.' + field.name);
        all.push_back({id,
                       {},
                       static_cast<unsigned>(field.values()),
                       field.scalar,
                       field.offset / bytes,
                       static_cast<unsigned>(format.bytes() / bytes)});
      }
    }
    return all[given.choice(names, "buffer or image")];
  }

  [[nodiscard]] draws::Values buffer(const Entry& given) const {
    draws::Values found = values(given);
    if (resource(found).kind != Kind::buffer)
      given.refuse(
          std::format("'{}' must be a buffer, but '{}' is an image", given.key(), given.text()));
    return found;
  }

  [[nodiscard]] draws::Values positions(std::string_view key) const { return buffer(entry_[key]); }

  [[nodiscard]] draws::Values array(std::string_view key, std::size_t least_axes,
                                    std::size_t most_axes) const {
    draws::Values found = values(entry_[key]);
    if (const std::size_t axes = resource(found).size.rank();
        axes < least_axes || axes > most_axes) {
      entry_[key].refuse(std::format("a {} needs a size with {} axes, but '{}' has {}", key,
                                     least_axes, entry_[key].text(), axes));
    }
    return found;
  }

  [[nodiscard]] draws::Values with_channel(draws::Values all) const {
    const auto channel = entry_.find("channel");
    if (!channel) return all;
    if (channel->is_text()) {
      all.magnitude = channel->choice({"length"}, "channel") == 0;
    } else {
      all.offset += channel->whole(0, all.channels - 1);
      all.channels = 1;
    }
    return all;
  }

  [[nodiscard]] draws::Coloring coloring() const {
    draws::Coloring coloring{.scale = scale()};
    const auto colors = entry_.find("colors");
    if (colors) coloring.values = with_channel(buffer(*colors));
    if (const auto color = entry_.find("color")) {
      if (colors) color->refuse("give either 'color' or 'colors'");
      coloring.color = read_vector(*color, 0, flag("glow", false) ? 1e6 : 1);
    }
    const bool mapped =
        coloring.values && (coloring.values->magnitude || coloring.values->channels == 1);
    for (const char* key : {"colormap", "range", "log", "colorbar", "channel"}) {
      if (!mapped && entry_.find(key))
        entry_[key].refuse(
            std::format("'{}' needs 'colors' with one value each; 'channel' chooses one", key));
    }
    return coloring;
  }

  [[nodiscard]] std::vector<Entry> shader_list(std::string_view key) const {
    const std::vector<Entry> items = entry_.items_of(key);
    if (!items.empty() && !entry_.find("vertex") && !entry_.find("fragment"))
      items.front().refuse(std::format("'{}' needs a 'vertex' or 'fragment' shader", key));
    for (auto item = items.begin(); item != items.end(); ++item) {
      if (std::ranges::count(items.begin(), item, item->text(), &Entry::text) != 0)
        item->refuse(std::format("'{}' is listed twice", item->text()));
    }
    return items;
  }

  [[nodiscard]] std::vector<Binding> shader_bindings() const {
    constexpr std::size_t most = 8;
    std::vector<Binding> bindings;
    for (const Entry& item : shader_list("read")) {
      const ResourceId id = scope_.resource_named(item);
      const ResourceEntry& read = scope_.scene.resources[id];
      if (read.kind == Kind::image ? read.size.rank() != 2 : !read.format.is_plain())
        item.refuse(
            "a shader reads 2D images, and buffers of float, int or uint with 1, 2 or 4 channels");
      if (bindings.size() == most)
        item.refuse(std::format("a draw's shaders read at most {} buffers and images", most));
      bindings.push_back({read.name, id});
    }
    return bindings;
  }

  [[nodiscard]] std::vector<Value> shader_arguments() const {
    constexpr std::size_t most_words = 24;
    Pass measured;
    std::vector<Value> arguments;
    for (const Entry& item : shader_list("arguments")) {
      const Value& value = arguments.emplace_back(scope_.value_named(item));
      measured.arguments.push_back({value.name, value.type});
      if (measured.argument_words() > most_words)
        item.refuse(std::format(
            "a draw's shaders take at most {} arguments; a color counts as several", most_words));
    }
    return arguments;
  }

  /// Reads a buffer of single numbers as vectors: its rows if they have 2 to 4, or else triples.
  static void group(draws::Values& values, const Sizes& sizes) {
    if (values.channels != 1 || values.stride != 0) return;
    const Size3 size = sizes[values.resource];
    values.channels = size.volume() > size.x && size.x >= 2 && size.x <= 4 ? size.x : 3;
    values.shape = {size.volume() / values.channels};
  }

  static void group(draws::Values& positions, draws::Coloring& coloring, const Sizes& sizes) {
    group(positions, sizes);
    const std::size_t count =
        positions.shape.empty() ? sizes[positions.resource].volume() : positions.shape[0];
    if (coloring.values && sizes[coloring.values->resource].volume() >= 3 * count)
      group(*coloring.values, sizes);
  }

  const Entry& entry_;
  Scope& scope_;
};

}  // namespace

glm::vec3 read_vector(const Entry& entry, double least, double most) {
  const std::vector<Entry> items = items_of(entry, 3, "a list of three numbers");
  return {items[0].number(least, most), items[1].number(least, most), items[2].number(least, most)};
}

DrawEntry read_draw(const Entry& entry, Scope& scope) {
  const Names kinds{"points", "lines", "triangles", "field", "volume", "plot"};
  const auto is_given = [&](const std::string& key) { return entry.find(key).has_value(); };
  if (std::ranges::count_if(kinds, is_given) != 1)
    entry.refuse(std::format("a draw needs exactly one of the keys {}", join(kinds, ", ")));
  const std::string& kind = *std::ranges::find_if(kinds, is_given);
  DrawReader reader(entry, scope);
  return kind == "points"   ? reader.points()
         : kind == "field"  ? reader.field()
         : kind == "volume" ? reader.volume()
         : kind == "plot"   ? reader.plot()
                            : reader.mesh(kind);
}

}  // namespace app::folder
