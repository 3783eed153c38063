#include "ui/availability.hpp"

namespace app::ui {

void Availability::advance() {
  if (busy() && devices_.start_drivers()) try_next();
}

void Availability::complete() {
  while (busy()) try_next();
}

void Availability::try_next() {
  const Route& route = routes()[tried_++];
  if (const auto obstacle = obstacle_to(route, devices_)) lacking_[&route] = *obstacle;
  follow_scene();
}

void Availability::follow_scene() {
  if (busy()) return;
  const Scene& scene = *simulation_.configuration().scene;
  auto obstacles = lacking_;
  for (const Route& route : routes()) {
    if (const Gap* gap = scene.gap(route.cuda)) obstacles.try_emplace(&route, gap->summary());
  }
  if (std::exchange(controls_.obstacles, obstacles) != obstacles || controls_.pair[0] == nullptr)
    controls_.pair = default_pair([&](const Route& route) { return !obstacles.contains(&route); });
}

}  // namespace app::ui
