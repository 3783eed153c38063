#pragma once

#include <deque>

#include "tools/inspect/passes.hpp"

namespace app::ui {

struct Notice {
  std::string text;
  bool error = false;
};

enum class View { scene, data, passes, split, threads, experiments, benchmark, doctor };

struct ViewInfo {
  View view;
  const char* name;
  char key;
  const char* help;
  /// Opens again with the window. Views that set off a long measurement do not.
  bool remembered = false;
};

/// These are in the order of View.
inline constexpr std::array<ViewInfo, 8> views{
    {{View::scene, "Scene", 0, "The scene alone"},
     {View::data, "Data", 'I', "The numbers in every buffer and image", true},
     {View::passes, "Passes", 'P', "The scene's kernels: figures, block sizes and overlays", true},
     {View::split, "Split", 'C', "Compares two backends, stepping from the same state", true},
     {View::threads, "Threads", 'T', "Any grid and block, as CUDA and GLSL see them", true},
     {View::experiments, "Experiments", 'E', "Divergence, coalescing, banks and occupancy"},
     {View::benchmark, "Benchmark", 'B', "Measures the open scene on every backend"},
     {View::doctor, "Doctor", 'H',
      "This machine's health: which backends work, and why others do not"}}};

/// What the panels show and change. The window acts on it between frames.
struct Controls {
  /// The configuration that the user wants, which may be ahead of the simulation's.
  Configuration wanted;
  /// The newest version of the scene from a folder, if one is open.
  const Scene* own_scene = nullptr;
  View view = View::scene;
  /// The backends that the tools compare.
  BackendPair pair{};
  bool paused = false;
  bool vsync = true;
  /// The sidebar and the status line are hidden, so that the picture fills the window.
  bool panel_hidden = false;
  /// The window shows the arrays of another program, and no other scene.
  bool live = false;
  /// These ems at the right of the picture are left free.
  float right_panel_width = 0;
  /// The file of each array in `wanted.loaded`, by the resource's name.
  std::map<std::string, std::string> loaded_paths;
  /// If set, this adds rows to the sidebar, above the scene's parameters.
  std::function<void()> extra_controls;

  // Requests, cleared once they are carried out.
  bool step = false;
  bool restart = false;
  bool screenshot = false;
  bool toggle_full_screen = false;
  bool quit = false;
  /// Shows the dialog that opens scenes and files.
  bool choose_files = false;
  /// A scene's folder, or a file to load into the running scene.
  std::filesystem::path path_to_open;
  /// The user has chosen a backend that could not run when it was last tried.
  const BackendInfo* backend_to_retry = nullptr;

  /// Why each unavailable backend is so.
  std::map<const BackendInfo*, std::string> obstacles;
  /// The latest frames, oldest first.
  std::deque<Timing> timings;
  Notice notice;
  /// Why Vulkan's frames are shown through OpenGL, if they are.
  std::string swapchain_obstacle;

  void choose_scene(const Scene& scene, DeviceClass device) {
    wanted.scene = &scene;
    wanted.parameters = Parameters(scene.parameters, device);
    wanted.loaded = std::make_shared<State>();
    wanted.instruments = {};
    loaded_paths.clear();
  }

  void choose_backend(const BackendInfo& backend_info) {
    if (obstacles.contains(&backend_info)) {
      backend_to_retry = &backend_info;
    } else {
      wanted.backend_info = &backend_info;
    }
  }
};

inline constexpr std::size_t timings_kept = 240;

inline void keep_timings(Backend& backend, std::deque<Timing>& timings) {
  for (const Timing& timing : backend.take_timings()) {
    timings.push_back(timing);
    if (timings.size() > timings_kept) timings.pop_front();
  }
}

}  // namespace app::ui
