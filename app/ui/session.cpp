#include "ui/session.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <iostream>
#include <utility>

#include "support/files.hpp"
#include "support/user_folder.hpp"

namespace app::ui {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Geometry, x, y, width, height, maximised)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Settings, scene, backend, view, vsync, window)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Session, settings, parameters, paused)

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

SettingsFile::SettingsFile(std::optional<fs::path> path) : path_(std::move(path)) {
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

void SettingsFile::store(const Settings& settings) {
  if (std::exchange(settings_, settings) == settings || !path_) return;
  Json json = settings;
  json["format_version"] = format_version;
  try {
    create_directories(path_->parent_path());
    write_file(*path_, [&](std::ostream& file) { file << dump(json) << '\n'; });
  } catch (const std::runtime_error& error) {
    std::cerr << "tandem: the settings are not saved: " << error.what() << '\n';
    path_.reset();
  }
}

}  // namespace app::ui
