#include "tools/verify/recording.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <experimental/scope>
#include <set>

#include "data/npy.hpp"
#include "data/png.hpp"
#include "scenes/loading.hpp"
#include "support/files.hpp"
#include "support/held_signals.hpp"
#include "support/text.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr const char* index_name = "recording.json";

Json settings_to_json(const std::vector<Setting>& settings, const Scene& scene) {
  Json values = Json::object();
  for (const auto& [name, value] : settings) {
    const Parameter& parameter = find_named(scene.parameters, name, "parameter");
    values[name] = parameter.is_number() ? Json(value) : Json(parameter.spell(value));
  }
  return values;
}

/// Writes the arrays and pictures, and returns the index that names them.
Json write_arrays(const fs::path& folder, const Recording& recording, const Scene& scene) {
  Json index{{"format_version", format_version},
             {"tandem_version", TANDEM_VERSION},
             {"scene", recording.scene},
             {"built_in", recording.built_in},
             {"backend", recording.backend},
             {"device", recording.device},
             {"driver", recording.driver},
             {"width", recording.viewport.width},
             {"height", recording.viewport.height},
             {"steps", recording.snapshots.back().step},
             {"parameters", settings_to_json(recording.parameters, scene)},
             {"set", settings_to_json(recording.settings, scene)},
             {"load", Json::object()}};
  for (const auto& [name, array] : recording.loaded) {
    const std::string file = std::format("load-{}.npy", name);
    write_npy(folder / file, array);
    index["load"][name] = file;
  }
  // What has not changed since the previous snapshot keeps that snapshot's file.
  Json entry{{"step", 0}, {"picture", ""}, {"resources", Json::object()}};
  const Snapshot* previous = nullptr;
  for (const Snapshot& snapshot : recording.snapshots) {
    entry["step"] = snapshot.step;
    if (previous == nullptr || previous->picture != snapshot.picture) {
      const std::string file = std::format("picture-{:04}.png", snapshot.step);
      write_png(folder / file, snapshot.picture);
      entry["picture"] = file;
    }
    for (const auto& [name, array] : snapshot.arrays) {
      if (previous != nullptr && previous->arrays.at(name) == array) continue;
      const std::string file = std::format("{}-{:04}.npy", name, snapshot.step);
      write_npy(folder / file, array);
      entry["resources"][name] = file;
    }
    index["snapshots"].push_back(entry);
    previous = &snapshot;
  }
  return index;
}

Json read_index(const fs::path& folder) {
  Json index = Json::parse(read_file(folder / index_name));
  if (const Json& version = index.at("format_version"); version != format_version) {
    throw InputError(std::format("it has format version {}, but this Tandem reads version {}",
                                 version.dump(), format_version));
  }
  return index;
}

/// An index may name only arrays and pictures that lie beside it.
fs::path file_named(const fs::path& folder, const Json& entry) {
  const fs::path name = entry.get<std::string>();
  if (name != name.filename() || (name.extension() != ".npy" && name.extension() != ".png"))
    throw InputError(std::format("{} is not the name of a .npy or .png file", entry.dump()));
  return folder / name;
}

const Json::object_t& members(const Json& object) {
  return object.get_ref<const Json::object_t&>();
}

/// Returns the files of the recording that is in the folder now. It has none if its index is
/// unreadable.
std::set<fs::path> recorded_files(const fs::path& folder) try {
  const Json index = read_index(folder);
  std::set<fs::path> files;
  for (const auto& [name, file] : members(index.at("load"))) files.insert(file_named(folder, file));
  for (const Json& snapshot : index.at("snapshots")) {
    files.insert(file_named(folder, snapshot.at("picture")));
    for (const auto& [name, file] : members(snapshot.at("resources")))
      files.insert(file_named(folder, file));
  }
  return files;
} catch (const std::exception&) {
  return {};
}

unsigned whole_number(const Json& object, const char* key, unsigned least, unsigned most) {
  const Json& value = object.at(key);
  if (!value.is_number_unsigned() || value < least || value > most)
    throw InputError(std::format("'{}' must be a whole number from {} to {}", key, least, most));
  return value.get<unsigned>();
}

/// A text that the scene no longer takes becomes NaN, which is no parameter's value.
double value_from_json(const std::string& name, const Json& value, const Scene& scene) try {
  if (!value.is_string()) return value.get<double>();
  return find_named(scene.parameters, name, "parameter").parse(value.get<std::string>());
} catch (const InputError&) {
  return NAN;
}

std::vector<Setting> settings_from_json(const Json& values, const Scene& scene) {
  std::vector<Setting> settings;
  for (const auto& [name, value] : members(values))
    settings.push_back({name, value_from_json(name, value, scene)});
  return settings;
}

std::vector<Snapshot> read_snapshots(const fs::path& folder, const Json& index) {
  const unsigned steps = whole_number(index, "steps", 0, most_verified_steps);
  std::vector<Snapshot> snapshots;
  for (const Json& entry : index.at("snapshots")) {
    const unsigned least = snapshots.empty() ? 0 : snapshots.back().step + 1;
    Snapshot snapshot{whole_number(entry, "step", least, snapshots.empty() ? 0 : steps)};
    snapshot.picture = read_png(file_named(folder, entry.at("picture")));
    for (const auto& [name, file] : members(entry.at("resources")))
      snapshot.arrays[name] = read_npy(file_named(folder, file), Scalar::f64);
    snapshots.push_back(std::move(snapshot));
  }
  if (snapshots.empty() || snapshots.back().step != steps)
    throw InputError(std::format("it lacks the results of step {}", steps));
  return snapshots;
}

Recording read_contents(const fs::path& folder, const Scene& scene) {
  constexpr unsigned longest_side = 32768;
  const Json index = read_index(folder);
  Recording recording{.scene = index.at("scene").get<std::string>(),
                      .built_in = index.at("built_in").get<bool>(),
                      .backend = index.at("backend").get<std::string>(),
                      .device = index.at("device").get<std::string>(),
                      .driver = index.at("driver").get<std::string>(),
                      .viewport = {whole_number(index, "width", 1, longest_side),
                                   whole_number(index, "height", 1, longest_side)},
                      .parameters = settings_from_json(index.at("parameters"), scene),
                      .settings = settings_from_json(index.at("set"), scene)};
  // A scene's folder may have been renamed, so only its resources can tell whether it is the same.
  if (recording.built_in == scene.user_info.has_value() ||
      (recording.built_in && recording.scene != scene.name)) {
    throw InputError(std::format("it is of the {} '{}', not of '{}'",
                                 recording.built_in ? "built-in scene" : "scene in the folder",
                                 recording.scene, scene.name));
  }
  for (const Setting& setting : recording.built_in ? recording.parameters : recording.settings)
    find_named(scene.parameters, setting.name, "parameter").require_valid(setting.value);
  for (const auto& [name, file] : members(index.at("load")))
    recording.loaded[name] = load_resource(scene, name, file_named(folder, file));
  recording.snapshots = read_snapshots(folder, index);
  return recording;
}

}  // namespace

void require_recordable(const fs::path& folder, bool overwrite) {
  fs::path existing = fs::absolute(folder);
  while (!fs::exists(fs::symlink_status(existing))) existing = existing.parent_path();
  if (!fs::is_directory(existing)) {
    throw InputError(std::format("cannot record into '{}': '{}' is not a folder", folder.string(),
                                 existing.string()));
  }
  require_writable(existing / index_name);
  if (!overwrite && fs::exists(folder) && !fs::is_empty(folder)) {
    throw InputError(std::format(
        "cannot record into '{}': it is not empty; name another folder, or add --overwrite",
        folder.string()));
  }
}

void write_recording(const fs::path& folder, const Recording& recording, const Scene& scene,
                     bool overwrite) {
  require_recordable(folder, overwrite);  // The folder may have changed during a long run.
  const HeldSignals held;
  fs::create_directories(folder);
  const fs::path staging = unused_path(folder / ".incomplete", "");
  if (!fs::create_directory(staging))
    throw std::runtime_error(
        std::format("another process is recording into '{}'", folder.string()));
  std::error_code ignored;
  const std::experimental::scope_exit clean_up([&] { fs::remove_all(staging, ignored); });
  const Json index = write_arrays(staging, recording, scene);
  write_file(staging / index_name, [&](std::ostream& file) {
    file << index.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  });

  // The folder has no index while its files change, so a mixture is never taken for a recording.
  const std::set<fs::path> old_files = recorded_files(folder);
  fs::remove(folder / index_name);
  for (const fs::path& file : old_files) fs::remove(file);
  for (const fs::path& file : recorded_files(staging)) fs::rename(file, folder / file.filename());
  fs::rename(staging / index_name, folder / index_name);
}

Recording read_recording(const fs::path& folder, const Scene& scene) {
  const auto refusal = [&](std::string_view why) {
    return InputError(std::format("cannot use the recording in '{}': {}", folder.string(), why));
  };
  try {
    return read_contents(folder, scene);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw refusal(std::format("{} is damaged: {}", index_name, cause.substr(cause.find(' ') + 1)));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

}  // namespace app
