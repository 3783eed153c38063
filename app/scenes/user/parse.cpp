#include "scenes/user/parse.hpp"

#include <climits>
#include <set>

#include "scenes/user/entry.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

constexpr unsigned newest_format = 1;
constexpr std::size_t most_passes = 1000;
constexpr unsigned most_repeats = 10000;

/// Words that a scene might well choose as a name, but that C++, GLSL or the dialect has taken.
/// Rarer ones are found when a kernel fails to compile.
constexpr std::string_view taken_words =
    " active attribute auto bool break buffer case centroid class common const continue default "
    "delete discard do double else enum external false filter fixed flat float for half if in "
    "inline input int interface invariant layout long main new operator out output "
    "partition patch precise precision private public register resource return run sample shared "
    "short signed smooth static struct switch template this true uint uniform union unsigned "
    "varying viewport void volatile while ";

template <class Range>
Names names_of(const Range& items) {
  Names names;
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

void require_identifier(const Entry& place, const std::string& name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || name[0] < 'a' || name[0] > 'z' || !std::ranges::all_of(name, allowed) ||
      name.find("__") != std::string::npos) {
    place.refuse(std::format(
        "'{}' cannot be a name: start with a to z, then use letters, digits and single _", name));
  }
  if (name.starts_with("gl_") || name.starts_with("tandem_"))
    place.refuse(std::format("'{}' starts with a reserved prefix; choose another name", name));
}

ElementFormat format_named(const Entry& entry, Kind kind) {
  std::vector<ElementFormat> formats;
  for (const Scalar scalar : {Scalar::f32, Scalar::i32, Scalar::u32})
    formats.insert(formats.end(), {{scalar, 1}, {scalar, 2}, {scalar, 4}});
  if (kind == Kind::image) formats.assign(image_formats.begin(), image_formats.end());
  Names names;
  for (const ElementFormat format : formats) names.push_back(type_name(kind, format));
  return formats.at(entry.choice(names, kind == Kind::image ? "image type" : "buffer type"));
}

std::vector<Entry> axes_of(const Entry& entry) {
  std::vector<Entry> axes = entry.items();
  if (axes.empty() || axes.size() > 3)
    entry.refuse(std::format("'{}' must have 1 to 3 axes, not {}", entry.key(), axes.size()));
  return axes;
}

class Parser {
 public:
  Parser(const std::filesystem::path& folder, Files& files) : files_(files) {
    scene_.folder = folder;
  }

  Description read(const Entry& file) && {
    // First, since a later format may have keys that this one lacks.
    if (const auto format = file.find("format");
        format && format->whole(1, INT_MAX) > newest_format) {
      format->refuse(std::format("the scene has format {}, but this Tandem reads up to format {}",
                                 format->number(), newest_format));
    }
    file.allow_only({"format", "summary", "time_step", "parameters", "buffers", "images", "passes",
                     "draw", "camera", "verify"});
    if (!file.find("format")) file.refuse("the file must begin with 'format = 1'");
    if (const auto summary = file.find("summary")) scene_.summary = summary->text();
    const auto time_step = file.find("time_step");
    for (Value& value : supplied_values(time_step ? time_step->number(-1e6, 1e6) : 1.0 / 60))
      offer(file, std::move(value));

    const auto members = [&](std::string_view key) {
      const auto table = file.find(key);
      return table ? table->members() : std::vector<Entry>{};
    };
    for (const Entry& entry : members("parameters")) read_parameter(entry);
    for (const Entry& entry : members("buffers")) read_resource(entry, Kind::buffer);
    for (const Entry& entry : members("images")) read_resource(entry, Kind::image);
    const std::vector<Entry> passes = file["passes"].items();
    if (passes.empty()) file["passes"].refuse("a scene needs at least one pass");
    if (passes.size() > most_passes) {
      passes[most_passes].refuse(
          std::format("the scene has {} passes, but the limit is {}", passes.size(), most_passes));
    }
    for (const Entry& entry : passes) read_pass(entry);
    derive_roles(passes);
    derive_restarts();
    read_draw(file["draw"]);
    if (const auto camera = file.find("camera")) read_camera(*camera);
    if (const auto verify = file.find("verify")) read_verify(*verify);
    return std::move(scene_);
  }

 private:
  /// Kernels see parameters, resources and supplied values side by side.
  void claim(const Entry& place, const std::string& name) {
    require_identifier(place, name);
    if (taken_words.find(' ' + name + ' ') != std::string_view::npos)
      place.refuse(std::format("'{}' is reserved in CUDA, GLSL or Tandem; choose another", name));
    if (!scene_.declarations.try_emplace(name, place.location()).second)
      place.refuse(std::format("the name '{}' is already in use; choose another", name));
  }

  void offer(const Entry& place, Value value) {
    claim(place, value.name);
    values_.push_back(std::move(value));
  }

  static double valid_value(const Entry& entry, const Parameter& parameter) {
    const double value = entry.number();
    try {
      parameter.require_valid(value);
    } catch (const InputError& error) {
      entry.refuse(error.what());
    }
    return value;
  }

  void read_parameter(const Entry& entry) {
    entry.allow_only({"type", "default", "min", "max", "logarithmic", "help"});
    Parameter parameter{.name = entry.key()};
    const auto type = entry.find("type");
    const bool whole = type && type->choice({"float", "int"}, "parameter type") == 1;
    if (whole) parameter.values = Values::integer;
    // The window's sliders need room to spare in a float or an int.
    const double limit = whole ? 1e9 : 1e38;
    parameter.min = entry["min"].number(-limit, limit);
    parameter.max = entry["max"].number(parameter.min, limit);
    for (const char* key : {"min", "max", "default"})
      parameter.initial = valid_value(entry[key], parameter);
    if (const auto flag = entry.find("logarithmic")) parameter.logarithmic = flag->flag();
    if (const auto help = entry.find("help")) parameter.help = help->text();
    offer(entry, parameter_value(parameter));
    scene_.parameters.push_back(std::move(parameter));
  }

  [[nodiscard]] Count count(const Entry& entry, unsigned least, unsigned most) const {
    if (!entry.is_text()) return entry.whole(least, most);
    const Parameter& parameter =
        scene_.parameters[entry.choice(names_of(scene_.parameters), "parameter")];
    if (parameter.values != Values::integer || parameter.min < least || parameter.max > most) {
      entry.refuse(std::format("as '{}', '{}' needs type = \"int\" and a range within {} to {}",
                               entry.key(), parameter.name, least, most));
    }
    return parameter.name;
  }

  [[nodiscard]] Size size(const Entry& entry) const {
    if (entry.is_text()) {
      Names choices = names_of(scene_.resources);
      std::ranges::copy(names_of(scene_.parameters), std::back_inserter(choices));
      choices.emplace_back("viewport");
      const std::size_t index = entry.choice(choices, "size");
      if (index < scene_.resources.size()) return scene_.resources[index].size;
      if (index + 1 == choices.size()) return {};
    }
    Size found;
    for (const Entry& axis : axes_of(entry)) found.axes.push_back(count(axis, 1, INT_MAX));
    return found;
  }

  void read_resource(const Entry& entry, Kind kind) {
    entry.allow_only({"type", "size"});
    ResourceEntry resource{entry.key(), kind, format_named(entry["type"], kind),
                           size(entry["size"])};
    if (kind == Kind::image && resource.size.rank() == 1)
      entry["size"].refuse("an image's size is [width, height] or [width, height, depth]");
    claim(entry, resource.name);
    claim(entry, next_name(resource.name));
    for (Value& value : size_values(resource.name, scene_.resources.size()))
      offer(entry, std::move(value));
    scene_.resources.push_back(std::move(resource));
  }

  [[nodiscard]] ResourceId resource_named(const Entry& entry) const {
    return entry.choice(names_of(scene_.resources), "buffer or image");
  }

  std::string source(const Entry& pass, std::string_view key) {
    const auto entry = pass.find(key);
    if (!entry) return {};
    const std::filesystem::path path = scene_.folder / entry->text();
    try {
      return files_.read_source(path, scene_.sources);
    } catch (const InputError& error) {
      entry->refuse(error.what());
    }
  }

  static Size3 block_of(const Entry& pass, std::size_t rank) {
    const auto entry = pass.find("block");
    if (!entry) return std::array<Size3, 3>{{{256}, {32, 8}, {32, 4, 2}}}.at(rank - 1);
    constexpr unsigned most_threads = 1024;
    std::array sides{1U, 1U, 1U};
    std::ranges::transform(axes_of(*entry), sides.begin(),
                           [](const Entry& side) { return side.whole(1, most_threads); });
    if (sides[0] * sides[1] * sides[2] > most_threads || sides[2] > 64)
      entry->refuse("a block has at most 1024 threads, and at most 64 along z");
    return {sides[0], sides[1], sides[2]};
  }

  [[nodiscard]] std::vector<Touch> touches_of(const Entry& pass) const {
    std::vector<Touch> touches;
    using enum Access;
    for (const auto& [key, access] :
         {std::pair{"read", read}, {"write", write}, {"update", update}, {"swap", swap}}) {
      const auto list = pass.find(key);
      for (const Entry& item : list ? list->items() : std::vector<Entry>{}) {
        const ResourceId id = resource_named(item);
        if (std::ranges::count(touches, id, &Touch::resource) != 0) {
          item.refuse(
              std::format("'{}' is listed twice; to both read and write it, use 'update' or 'swap'",
                          item.text()));
        }
        touches.push_back({id, access});
      }
    }
    return touches;
  }

  [[nodiscard]] std::vector<Value> arguments_of(const Entry& list) const {
    std::vector<Value> arguments;
    for (const Entry& item : list.items()) {
      if (std::ranges::count(arguments, item.text(), &Value::name) != 0)
        item.refuse(std::format("'{}' is listed twice", item.text()));
      arguments.push_back(values_[item.choice(names_of(values_), "argument")]);
    }
    constexpr std::size_t most = ArgumentWords{}.size() - grid_arguments.size();
    if (arguments.size() > most)
      list.refuse(std::format("a pass takes at most {} arguments, not {}", most, arguments.size()));
    return arguments;
  }

  void read_pass(const Entry& entry) {
    entry.allow_only({"name", "when", "kernel", "cuda", "glsl", "threads", "block", "repeat",
                      "read", "write", "update", "swap", "arguments"});
    PassEntry pass{.name = entry["name"].text(),
                   .kernel = source(entry, "kernel"),
                   .cuda = source(entry, "cuda"),
                   .glsl = source(entry, "glsl"),
                   .threads = size(entry["threads"]),
                   .touches = touches_of(entry)};
    require_identifier(entry["name"], pass.name);
    if (std::ranges::count(scene_.passes, pass.name, &PassEntry::name) != 0)
      entry["name"].refuse(std::format("two passes are called '{}'", pass.name));
    if (pass.kernel.empty() == (pass.cuda.empty() && pass.glsl.empty()))
      entry.refuse("a pass needs either 'kernel', or one or both of 'cuda' and 'glsl'");
    if (const auto when = entry.find("when"))
      pass.when = static_cast<When>(when->choice({"start", "step", "draw"}, "moment"));
    pass.block = block_of(entry, pass.threads.rank());
    pass.any_block = !pass.kernel.empty() && !entry.find("block");
    if (const auto repeat = entry.find("repeat")) pass.repeat = count(*repeat, 1, most_repeats);
    if (const auto arguments = entry.find("arguments")) pass.arguments = arguments_of(*arguments);
    scene_.passes.push_back(std::move(pass));
  }

  /// What draw passes write is made anew each frame, and all else is state. Keeping the two apart
  /// is what lets a paused scene be drawn, and a running one move between backends.
  void derive_roles(const std::vector<Entry>& places) {
    std::map<ResourceId, std::size_t> first_writers;
    for (std::size_t index = 0; index < places.size(); ++index) {
      for (const Touch& touch : scene_.passes[index].touches) {
        if (scene_.passes[index].when != When::draw || touch.access == Access::read) continue;
        scene_.resources[touch.resource].role = Role::output;
        first_writers.try_emplace(touch.resource, index);
      }
    }
    for (std::size_t index = 0; index < places.size(); ++index) {
      const PassEntry& pass = scene_.passes[index];
      for (const Touch& touch : pass.touches) {
        const auto writer = first_writers.find(touch.resource);
        if (writer == first_writers.end()) continue;
        const bool written =
            writer->second < index || (writer->second == index && touch.access == Access::write);
        if (pass.when == When::draw && written) continue;
        places[index].refuse(std::format(
            "the draw pass '{}' changes '{}', so it does not last between frames, and {}",
            scene_.passes[writer->second].name, scene_.resources[touch.resource].name,
            pass.when == When::draw ? "a draw pass must 'write' it before any reads it"
                                    : "only draw passes may use it"));
      }
    }
  }

  void derive_restarts() {
    for (Parameter& parameter : scene_.parameters) {
      const bool sizes = std::ranges::any_of(scene_.resources, [&](const ResourceEntry& resource) {
        return std::ranges::count(resource.size.axes, Count(parameter.name)) != 0;
      });
      std::set<When> uses;
      for (const PassEntry& pass : scene_.passes) {
        if (std::ranges::count(pass.arguments, parameter.name, &Value::name) != 0 ||
            std::ranges::count(pass.threads.axes, Count(parameter.name)) != 0 ||
            pass.repeat == Count(parameter.name))
          uses.insert(pass.when);
      }
      if (sizes || uses == std::set{When::start}) parameter.effect = Effect::restart;
    }
  }

  void read_draw(const Entry& entry) {
    entry.allow_only({"image", "points", "colours"});
    if (const auto image = entry.find("image")) {
      const ResourceEntry& shown = scene_.resources[scene_.image.emplace(resource_named(*image))];
      if (shown.kind != Kind::image || shown.size.rank() != 2)
        image->refuse(std::format("'{}' is not a 2D image", shown.name));
    }
    const auto vec4_buffer = [&](const Entry& name) {
      const ResourceId id = resource_named(name);
      if (scene_.resources[id].kind != Kind::buffer || scene_.resources[id].format != rgba32f)
        name.refuse(std::format("'{}' is not a buffer of vec4", name.text()));
      return id;
    };
    if (scene_.image && !entry.find("points") && !entry.find("colours")) return;
    if (entry.members().empty()) entry.refuse("'draw' needs 'image', 'points' or both");
    const ResourceId points = vec4_buffer(entry["points"]);
    scene_.points = points;
    scene_.camera = Camera{.distance = 4};
    if (const auto colours = entry.find("colours")) {
      const ResourceId id = scene_.colours.emplace(vec4_buffer(*colours));
      if (scene_.resources[id].size.axes != scene_.resources[points].size.axes)
        colours->refuse("'colours' and 'points' must have the same size");
    }
  }

  void read_camera(const Entry& entry) {
    entry.allow_only({"yaw", "pitch", "distance"});
    const auto number = [&](std::string_view key, double usual, double least, double most) {
      const auto given = entry.find(key);
      return static_cast<float>(given ? given->number(least, most) : usual);
    };
    scene_.camera = Camera{.yaw = number("yaw", 0, -7, 7),
                           .pitch = number("pitch", 0, -1.5, 1.5),
                           .distance = number("distance", 4, 0.1, 100)};
  }

  [[nodiscard]] static ResourceTolerance resource_tolerance(const Entry& entry) {
    entry.allow_only({"tolerance", "element_tolerance", "outliers", "unordered", "ignore"});
    ResourceTolerance own;
    if (const auto limit = entry.find("tolerance")) own.tolerance = limit->number(0);
    if (const auto limit = entry.find("element_tolerance"))
      own.element_tolerance = limit->number(0);
    if (const auto fraction = entry.find("outliers")) own.outliers = fraction->number(0, 0.5);
    if (const auto flag = entry.find("unordered")) own.unordered = flag->flag();
    if (const auto flag = entry.find("ignore")) own.ignore = flag->flag();
    if (own.ignore && (own.tolerance || own.element_tolerance || own.outliers || own.unordered))
      entry.refuse(std::format("'{}' is ignored, so its other keys have no effect", entry.key()));
    return own;
  }

  void read_verify(const Entry& entry) {
    entry.allow_only(
        {"steps", "tolerance", "element_tolerance", "picture", "resources", "repeatable", "set"});
    CrossCheck& check = scene_.cross_check;
    Tolerances& allowed = check.tolerances;
    if (const auto steps = entry.find("steps")) check.steps = steps->whole(0, most_verified_steps);
    if (const auto limit = entry.find("tolerance")) allowed.tolerance = limit->number(0);
    if (const auto limit = entry.find("element_tolerance"))
      allowed.element_tolerance = limit->number(0);
    if (const auto picture = entry.find("picture")) allowed.compare_picture = picture->flag();
    if (const auto resources = entry.find("resources")) {
      resources->allow_only(names_of(scene_.resources));
      for (const Entry& member : resources->members()) {
        const ResourceTolerance own = allowed.resources[member.key()] = resource_tolerance(member);
        if (own.unordered) check.repeatable = false;
      }
    }
    if (const auto repeatable = entry.find("repeatable")) check.repeatable = repeatable->flag();
    if (const auto set = entry.find("set")) {
      set->allow_only(names_of(scene_.parameters));
      for (const Entry& member : set->members()) {
        const Parameter& parameter = find_named(scene_.parameters, member.key(), "parameter");
        check.settings.push_back({parameter.name, valid_value(member, parameter)});
      }
    }
  }

  Files& files_;
  Description scene_;
  std::vector<Value> values_;
};

}  // namespace

Description parse(const std::filesystem::path& folder, Files& files) {
  const std::filesystem::path path = folder / scene_file;
  try {
    const toml::table file = toml::parse(files.read(path), path.string());
    return Parser(folder, files).read(Entry(file, scene_file));
  } catch (const toml::parse_error& error) {
    throw InputError(
        std::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
  }
}

}  // namespace app::folder
