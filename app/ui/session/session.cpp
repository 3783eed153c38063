#include "ui/session/session.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <iostream>
#include <sstream>
#include <utility>

#include "support/files.hpp"
#include "support/user_folder.hpp"

template <>
struct nlohmann::adl_serializer<std::variant<double, std::string>> {
  static void to_json(json& stored, const std::variant<double, std::string>& value) {
    std::visit([&](const auto& held) { stored = held; }, value);
  }
  static void from_json(const json& stored, std::variant<double, std::string>& value) {
    if (stored.is_string()) {
      value = stored.get<std::string>();
    } else {
      value = stored.get<double>();
    }
  }
};

namespace app::ui {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Geometry, x, y, width, height, maximised)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Workload, scene, backend, view, parameters, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Settings, scene, backend, view, vsync, window,
                                                not_resumed, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Session, settings, workload, url)

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int format_version = 1;

/// A folder's name need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string to_text(const Session& session) { return dump(session); }

Session parse_session(const std::string& text) { return Json::parse(text); }

std::optional<fs::path> SettingsFile::default_path() {
  const auto folder = user_folder("XDG_CONFIG_HOME", ".config");
  return folder ? std::optional(*folder / "settings.json") : std::nullopt;
}

SettingsFile::SettingsFile(std::optional<fs::path> path)
    : path_(std::move(path)), marker_(path_ ? path_->parent_path() / "running" : fs::path()) {
  try {
    load();
  } catch (const std::runtime_error& error) {
    std::cerr << "tandem: using default settings: " << error.what() << '\n';
    path_.reset();
  }
}

void SettingsFile::load() {
  if (!path_ || !exists(*path_)) return;
  try {
    const Json json = Json::parse(read_file(*path_));
    if (json.at("format_version").get<int>() > format_version)
      throw std::runtime_error(std::format("'{}' is from a later release", path_->string()));
    settings_ = json;
  } catch (const Json::exception& error) {
    const fs::path aside = unused_path(path_->string(), ".damaged");
    fs::rename(*path_, aside);
    std::cerr << std::format(
        "tandem: using default settings: the file is damaged, and is now '{}' ({})\n",
        aside.string(), error.what());
  }
}

bool SettingsFile::store(const Settings& settings) {
  if (std::exchange(settings_, settings) == settings || !path_) return path_.has_value();
  Json json = settings;
  if (settings.not_resumed == Workload{}) json.erase("not_resumed");
  if (settings.files.empty()) json.erase("files");
  json["format_version"] = format_version;
  try {
    create_directories(path_->parent_path());
    write_file(*path_, [&](std::ostream& file) { file << dump(json) << '\n'; });
  } catch (const std::runtime_error& error) {
    std::cerr << "tandem: the settings are not saved: " << error.what() << '\n';
    path_.reset();
  }
  return path_.has_value();
}

void SettingsFile::mark_running(const Workload& workload) {
  // A slider changes the parameters in every frame, which is too often to wait for the disk.
  const Workload before = std::exchange(marked_, workload);
  marker_.write(dump(workload), before.scene != workload.scene);
}

std::vector<Workload> SettingsFile::crashes() const {
  std::vector<Workload> workloads;
  for (const RunMarker::Abandoned& marker : abandoned_) {
    try {
      Json json;
      std::istringstream text(marker.text);
      text >> json;
      workloads.push_back(json);
    } catch (const Json::exception&) {
      workloads.push_back({settings_.scene});  // the likeliest, when a crash damaged the marker
    }
  }
  return workloads;
}

void SettingsFile::forget_crashes() {
  std::error_code already_gone;
  for (const RunMarker::Abandoned& marker : std::exchange(abandoned_, {}))
    fs::remove(marker.path, already_gone);
}

}  // namespace app::ui
