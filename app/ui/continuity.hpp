#pragma once

#include <chrono>

#include "faults/fault.hpp"
#include "ui/controls.hpp"
#include "ui/session.hpp"
#include "ui/windows.hpp"

namespace app::ui {

/// Keeps what the user has set up: in the settings file for the next run, and for the process that
/// replaces this one if a device is lost.
class Continuity {
 public:
  Continuity(SettingsFile& file, Session session);

  /// Sets the controls as they were, and says what happened if a device was lost.
  void restore(Controls& controls) const;

  /// Call it before the simulation changes to `next`, which may be what faults.
  void follow(const Configuration& next, DeviceClass device);
  /// The user has chosen this backend, or left it to "auto" if the name is empty.
  void choose(const std::string& backend);
  /// Asking for the window's place waits for the display, so most calls do nothing unless `now`.
  void save(const Controls& controls, const Windows& windows, bool now);

 private:
  void carry_on(const Fault& fault) const;

  SettingsFile& file_;
  Session session_;
  const Scene* scene_ = nullptr;
  /// The backends that have failed on this version of the scene, in earlier processes.
  std::vector<std::string> lost_;
  std::chrono::steady_clock::time_point next_save_;
  FaultHandler handler_;
};

}  // namespace app::ui
