#pragma once

#include <GLFW/glfw3.h>

#include "scenes/builtin/scenes.hpp"
#include "support/require_cuda.hpp"
#include "ui/window/application.hpp"
#include "ui/window/windows.hpp"

namespace app {

/// The window, with a program in the place of its user. It keeps no settings.
class DrivenWindow {
 public:
  /// With `own_scene`, the window also follows the files of that scene.
  DrivenWindow(const std::string& backend, Extent picture, bool validate,
               const Scene* own_scene = nullptr)
      : application_(start(backend, picture, validate, own_scene), settings_) {
    controls().vsync = false;
  }

  ui::Application* operator->() { return &application_; }
  ui::Controls& controls() { return application_.controls(); }
  Simulation& simulation() { return application_.simulation(); }

  std::vector<const BackendInfo*> usable_backends() {
    application_.availability().complete();
    std::vector<const BackendInfo*> usable = all_backends();
    std::erase_if(usable, [&](const BackendInfo* backend_info) {
      return controls().obstacles.contains(backend_info);
    });
    for (const auto& [backend_info, obstacle] : controls().obstacles)
      refuse_if_required(*backend_info, obstacle);
    return usable;
  }

  void choose(const Scene& scene) {
    controls().choose_scene(scene, simulation().device().device_class);
  }

  /// Carries out what the controls want, and waits for the first frame of the result.
  void apply() {
    application_.turn();
    if (controls().notice.error) throw std::runtime_error(controls().notice.text);
    application_.turn();
    simulation().backend().finish();
  }

  void resize(Extent size) {
    application_.platform().resize(size);
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(150);
    do apply();
    while (std::chrono::steady_clock::now() < end);
    apply();
  }

 private:
  [[nodiscard]] ui::Start start(const std::string& backend, Extent picture, bool validate,
                                const Scene* scene) const {
    if (!glfw_.has_display()) throw std::runtime_error("there is no display");
    // The galaxy would otherwise get a size that depends on the GPU and its load.
    const std::vector<Setting> exact{{"tolerance", 0}};
    return {.backend = backend,
            .devices = {.validate = validate},
            .request = {.scene = scene != nullptr ? scene : &built_in_scenes().front(),
                        .settings = scene != nullptr ? std::vector<Setting>{} : exact,
                        .viewport = picture}};
  }

  ui::Glfw glfw_;
  ui::SettingsFile settings_{std::nullopt};
  ui::Application application_;
};

}  // namespace app
