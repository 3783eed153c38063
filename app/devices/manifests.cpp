#include "devices/manifests.hpp"

#include <dlfcn.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <fstream>
#include <sstream>

#include "support/text.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;
using namespace tandem::diagnosis;

std::string variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

/// Returns the manifests in a list of files and folders that colons separate. A folder need not
/// exist.
std::vector<fs::path> manifests_in(const std::string& list, const fs::path& below = {}) {
  std::vector<fs::path> found;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (entry.empty()) continue;
    if (below.empty() && entry.ends_with(".json")) {
      found.emplace_back(entry);
      continue;
    }
    const auto first = std::ssize(found);
    std::error_code ignored;
    for (const auto& file : fs::directory_iterator(entry / below, ignored)) {
      if (file.path().extension() == ".json") found.push_back(file.path());
    }
    std::sort(found.begin() + first, found.end());
  }
  return found;
}

Library read_manifest(Api api, const fs::path& path) {
  Library library{.api = api, .manifest = path};
  std::error_code ignored;
  std::ifstream file;
  if (is_regular_file(path, ignored)) file.open(path);
  const auto json = file.is_open() ? nlohmann::json::parse(file, nullptr, false) : nlohmann::json();
  const nlohmann::json::json_pointer key("/ICD/library_path");
  if (json.contains(key) && json[key].is_string()) library.file = json[key];
  if (library.file.empty()) {
    library.outcome = Outcome::failed;
    library.error = file.is_open() ? "is not JSON with an ICD.library_path" : "cannot be opened";
  } else if (library.file.find('/') != std::string::npos) {
    library.file = path.parent_path() / library.file;
  }
  return library;
}

/// The first of `overrides` that is set replaces the `usual` manifests.
void add_manifests(Api api, std::initializer_list<const char*> overrides,
                   const std::vector<fs::path>& usual, std::vector<Library>& libraries) {
  const auto add = [&](const fs::path& path, const char* hidden_by) {
    if (std::ranges::count(libraries, path.string(), &Library::manifest) != 0) return;
    libraries.emplace_back(read_manifest(api, path)).hidden_by = hidden_by;
  };
  const auto* set =
      std::ranges::find_if(overrides, [](const char* name) { return !variable(name).empty(); });
  if (set != overrides.end()) {
    for (const fs::path& path : manifests_in(variable(*set))) add(path, "");
  }
  for (const fs::path& path : usual) add(path, set != overrides.end() ? *set : "");
}

std::vector<fs::path> usual_vulkan_manifests() {
  const std::string home = variable("HOME");
  std::vector<fs::path> found = manifests_in(variable("VK_ADD_DRIVER_FILES"));
  for (const std::string& roots :
       {variable("XDG_CONFIG_HOME", home + "/.config"), variable("XDG_CONFIG_DIRS", "/etc/xdg"),
        std::string("/etc"), variable("XDG_DATA_HOME", home + "/.local/share"),
        variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share")}) {
    std::ranges::copy(manifests_in(roots, "vulkan/icd.d"), std::back_inserter(found));
  }
  return found;
}

/// Returns why the library does not load, or nothing if it does. The loader has already tried, so
/// this runs no code that has not run before. Drivers are never unloaded.
std::string load_error(const Library& library) {
  if (library.file.empty()) return std::format("{} {}", library.manifest, library.error);
  return dlopen(library.file.c_str(), RTLD_LAZY) == nullptr ? dlerror() : "";
}

}  // namespace

std::vector<Library> find_driver_libraries() {
  std::vector<Library> libraries{{Api::gl, "libEGL_nvidia.so.0"},
                                 {Api::vulkan, "libGLX_nvidia.so.0"}};
  add_manifests(Api::gl, {"__EGL_VENDOR_LIBRARY_FILENAMES", "__EGL_VENDOR_LIBRARY_DIRS"},
                manifests_in("/etc:/usr/share", "glvnd/egl_vendor.d"), libraries);
  add_manifests(Api::vulkan, {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}, usual_vulkan_manifests(),
                libraries);
  return libraries;
}

std::string why_no_driver(Api api) {
  const std::string_view name = api == Api::gl ? "EGL" : "Vulkan";
  bool one_loads = false;
  std::string hidden_by;
  std::vector<std::string> errors;
  for (const Library& library : find_driver_libraries()) {
    if (library.api != api || library.manifest.empty()) continue;
    if (!library.hidden_by.empty()) {
      hidden_by = library.hidden_by;
    } else if (std::string error = load_error(library); error.empty()) {
      one_loads = true;
    } else if (error.find("wrong ELF class") == std::string::npos) {  // a 32-bit driver
      errors.push_back(std::move(error));
    }
  }
  std::string reason;
  if (one_loads) {
    reason = std::format("a driver for {} is installed but does not start", name);
    if (!errors.empty()) reason += std::format(", and another does not load ({})", errors.front());
  } else if (!errors.empty()) {
    reason = std::format("a driver for {} is installed but does not load ({})", name,
                         join(errors, "; "));
  } else if (!hidden_by.empty()) {
    reason = std::format("{} hides every driver for {}", hidden_by, name);
  } else {
    return std::format("no {} driver is installed", name);
  }
  return reason + "; run 'tandem doctor'";
}

}  // namespace app
