#include "engine/editing.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace app {
namespace {

/// Tells whether `change` went through.
bool attempt(const std::function<void()>& change) {
  try {
    change();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Configuration with_version(const Configuration& running, const Scene& version, DeviceClass device) {
  Configuration next = running;
  next.scene = &version;
  next.parameters = Parameters(version.parameters, device);
  // A value goes by its spelling, so that a choice survives a change in the order of the choices.
  for (const Setting& setting : running.parameters.changed(device)) {
    attempt([&] {
      const Parameter& parameter = find_named(version.parameters, setting.name, "parameter");
      next.parameters.set(setting.name, parameter.parse(running.parameters.spelled(setting.name)));
    });
  }
  for (const auto& [name, file] : version.default_files) {
    Array header;
    header.shape = file.array->shape;
    attempt([&] { version.fit(name, header, next.parameters); });
  }
  std::vector<std::string> fitting;
  for (const auto& [name, array] : *running.loaded) {
    if (std::ranges::count(version.loadable, name) != 0 &&
        attempt([&] { version.fit(name, array, next.parameters); }))
      fitting.push_back(name);
  }
  if (fitting.size() == running.loaded->size()) return next;  // with no copy of them
  State loaded;
  for (const std::string& name : fitting) loaded[name] = running.loaded->at(name);
  next.loaded = std::make_shared<State>(std::move(loaded));
  return next;
}

Configuration with_loaded(const Configuration& running, const std::string& name, Array array) {
  Configuration next = running;
  running.scene->fit(name, array, next.parameters);
  State loaded;
  loaded[name] = std::move(array);
  for (const auto& [other, earlier] : *running.loaded) {
    Parameters fitted = next.parameters;
    running.scene->fit(other, earlier, fitted);
    if (fitted == next.parameters) loaded.try_emplace(other, earlier);
  }
  next.loaded = std::make_shared<State>(std::move(loaded));
  return next;
}

}  // namespace app
