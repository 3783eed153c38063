#pragma once

#include "ui/panels/controls.hpp"

namespace app::ui {

/// Finds out which backends can run, and tells the controls. Drivers are slow to start, so that is
/// done after the first frame, a little between each two.
class Availability {
 public:
  Availability(Devices& devices, const Simulation& simulation, Controls& controls)
      : devices_(devices), simulation_(simulation), controls_(controls) {}

  [[nodiscard]] bool busy() const { return tried_ < known_backends().size(); }
  void advance();
  /// Waits for the rest. The controls have no pair of backends before that.
  void complete();

  /// Call it when the simulation has another scene, which may lack a language.
  void follow_scene();

 private:
  void try_next();
  /// Chooses the backend if its obstacle has passed, as a full GPU's does.
  void retry(const BackendInfo& backend_info);

  Devices& devices_;
  const Simulation& simulation_;
  Controls& controls_;
  std::size_t tried_ = 0;
  /// Why each backend that this machine lacks is unavailable, whatever the scene.
  std::map<const BackendInfo*, std::string> lacking_;
};

}  // namespace app::ui
