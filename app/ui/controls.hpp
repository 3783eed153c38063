#pragma once

#include <deque>

#include "engine/simulation.hpp"

namespace app::ui {

struct Notice {
  std::string text;
  bool error = false;
};

/// What the panels show and change. The window acts on it between frames.
struct Controls {
  /// The configuration that the user wants, which may be ahead of the simulation's.
  Configuration wanted;
  bool paused = false;
  bool vsync = true;

  // Requests, cleared once they are carried out.
  bool step = false;
  bool restart = false;
  bool screenshot = false;
  bool benchmark = false;
  bool quit = false;

  /// Why each unavailable route is so.
  std::map<const Route*, std::string> obstacles;
  /// The latest frames, oldest first.
  std::deque<Timing> timings;
  Notice notice;
  /// Why Vulkan's frames are shown through OpenGL, if they are.
  std::string detour;

  void choose_scene(const Scene& scene, DeviceClass device) {
    wanted.scene = &scene;
    wanted.parameters = Parameters(scene.parameters, device);
    wanted.loaded = std::make_shared<State>();
  }

  void choose_route(const Route& route) {
    if (const auto obstacle = obstacles.find(&route); obstacle != obstacles.end()) {
      notice = {route.name + " cannot run here: " + obstacle->second, true};
    } else {
      wanted.route = &route;
    }
  }
};

inline constexpr std::size_t timings_kept = 240;

}  // namespace app::ui
