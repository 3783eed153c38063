#pragma once

#include <chrono>
#include <mutex>

#include "ui/panels/controls.hpp"
#include "ui/recovery/loss_handler.hpp"
#include "ui/session/session.hpp"
#include "ui/window/platform.hpp"

namespace app::ui {

/// Keeps what the user has set up: in the settings file for the next run, and for the process that
/// replaces this one if a device is lost. It also marks what is running, in case that crashes.
class SessionKeeper {
 public:
  SessionKeeper(SettingsFile& file, Session session);

  /// Sets the controls as they were, and says what was not resumed.
  void restore(Controls& controls) const;

  /// Call it before the simulation changes to `next`, which may be what faults.
  void follow(const Configuration& next, DeviceClass device);
  /// The user has chosen this backend, or left it to "auto" if the name is empty.
  void choose(const std::string& backend);
  /// Asking for the window's place waits for the display, so most calls do nothing unless `now`.
  void save(const Controls& controls, const Platform& platform, bool now);

 private:
  void carry_on(const DeviceLoss& fault) const;

  SettingsFile& file_;
  /// Guards `session_` and `lost_` against the loss handler's thread, which may call carry_on().
  mutable std::mutex mutex_;
  Session session_;
  const Scene* scene_ = nullptr;
  /// The arrays from the command line, whose paths are in `first_files_`.
  std::weak_ptr<const State> first_loaded_;
  std::map<std::string, std::string> first_files_;
  /// The backends that have failed on this version of the scene, in earlier processes.
  std::vector<std::string> lost_;
  std::chrono::steady_clock::time_point next_save_;
  DeviceLossHandler handler_;
};

}  // namespace app::ui
