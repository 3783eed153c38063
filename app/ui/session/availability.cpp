#include "ui/session/availability.hpp"

namespace app::ui {

void Availability::advance() {
  if (busy() && devices_.start_drivers()) try_next();
}

void Availability::complete() {
  while (busy()) try_next();
}

void Availability::try_next() {
  const BackendInfo& backend_info = known_backends()[tried_++];
  if (const auto obstacle = obstacle_to(backend_info, devices_))
    lacking_[&backend_info] = *obstacle;
  follow_scene();
}

void Availability::follow_scene() {
  if (busy()) return;
  const Scene& scene = *simulation_.configuration().scene;
  auto obstacles = lacking_;
  for (const BackendInfo& backend_info : known_backends()) {
    if (const MissingLanguage* missing = scene.missing_language(backend_info.cuda))
      obstacles.try_emplace(&backend_info, missing->summary());
  }
  if (std::exchange(controls_.obstacles, obstacles) != obstacles || controls_.pair[0] == nullptr)
    controls_.pair = default_pair(
        [&](const BackendInfo& backend_info) { return !obstacles.contains(&backend_info); });
}

}  // namespace app::ui
