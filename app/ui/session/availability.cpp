#include "ui/session/availability.hpp"

#include <iostream>
#include <utility>

namespace app::ui {

void Availability::advance() {
  if (busy() && devices_.start_drivers()) try_next();
  if (const BackendInfo* chosen = std::exchange(controls_.backend_to_retry, nullptr))
    retry(*chosen);
}

void Availability::retry(const BackendInfo& backend_info) {
  const auto obstacle = obstacle_to(backend_info, devices_, simulation_.configuration().scene);
  if (obstacle) {
    controls_.notice = {backend_info.name + " cannot run here: " + *obstacle, true};
    std::cerr << "tandem: " << controls_.notice.text << '\n';
    return;
  }
  lacking_.erase(&backend_info);
  follow_scene();
  controls_.wanted.backend_info = &backend_info;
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
