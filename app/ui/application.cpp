#include "ui/application.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <format>

#include "data/png.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace app::ui {
namespace {

Extent with_panels(Extent picture) {
  return {picture.width + static_cast<unsigned>(sidebar_width * font_size),
          picture.height + static_cast<unsigned>(status_height * font_size)};
}

Extent picture_size(const Simulation& simulation) {
  return simulation.plan().resources[simulation.plan().display].extent();
}

}  // namespace

Application::Application(const Request& request, const std::string& backend,
                         const DeviceOptions& options, folder::Files files)
    : windows_(with_panels(request.viewport), options.validate),
      devices_(windows_.attach(options)),
      simulation_(devices_,
                  configure(request, choose_route(backend, devices_, request.scene), devices_)),
      controls_{.wanted = simulation_.configuration()},
      editor_({devices_, simulation_, controls_}, std::move(files)) {
  for (const Route& route : routes()) {
    if (const auto obstacle = obstacle_to(route, devices_)) lacking_[&route] = *obstacle;
  }
  follow_languages();
  const Workbench bench{devices_, simulation_, controls_};
  tools_ = {nullptr,
            make_passes_tool(bench),
            make_split_tool(bench),
            make_threads_tool(bench),
            make_experiments_tool(bench),
            make_benchmark_tool(bench),
            make_doctor_tool(bench)};
  attach_presenter();
  show_title();
}

unsigned Application::run() {
  // ImGui spreads a burst of input over several frames, and settles a frame or two after it.
  constexpr auto settling = std::chrono::milliseconds(300);
  constexpr int settling_frames = 8;
  Clock::time_point woken = Clock::now();
  int frames_awake = 0;
  while (!controls_.quit && glfwWindowShouldClose(presenter_->window()) == GLFW_FALSE) {
    const Extent size = framebuffer_size(presenter_->window());
    const bool hidden = size.width == 0 || size.height == 0 ||
                        glfwGetWindowAttrib(presenter_->window(), GLFW_ICONIFIED) == GLFW_TRUE;
    if (picture_stale_ || editor_.busy() || (tool() != nullptr && tool()->busy()) ||
        ImGui::IsAnyItemActive())
      frames_awake = 0;
    const bool settled = ++frames_awake > settling_frames &&
                         Clock::now() - std::max(woken, area_changed_) > settling;
    if (hidden || (!running() && settled)) {
      glfwWaitEvents();
      woken = Clock::now();
      frames_awake = 0;
    } else {
      glfwPollEvents();
    }
    if (hidden) continue;
    frame();
    carry_out_requests();
    if (!ImGui::GetCurrentContext()->InputEventsTrail.empty()) frames_awake = 0;
  }
  simulation_.backend().finish();
  return devices_.log().count();
}

void Application::frame() {
  theme_.set_scale(ImGui_ImplGlfw_GetContentScaleForWindow(presenter_->window()));
  presenter_->begin_frame();
  const float dock_height = tool() != nullptr ? tool()->dock_height() : 0;
  const PictureArea area = picture_area(picture_size(simulation_), dock_height);
  follow_size(area.size);
  follow_pointer(area.pointer);
  hotkeys(controls_, simulation_);
  sidebar(controls_, simulation_);
  status_line(controls_, simulation_);

  const Ran ran = run_scene(area.pointer);
  if (!picture_covered()) {
    ImGui::GetBackgroundDrawList()->AddImage(presenter_->picture(simulation_.backend()),
                                             area.top_left, area.bottom_right);
  }
  if (Tool* shown = tool()) {
    shown->decorate(*presenter_, area, ran);
    begin_tool_panel(dock_height);
    ImGui::PushID(static_cast<int>(view_));
    shown->draw();
    ImGui::PopID();
    ImGui::End();
  }
  editor_.draw(area);
  presenter_->present(controls_.vsync);
  keep_timings(simulation_.backend(), controls_.timings);
}

Ran Application::run_scene(const Pointer& pointer) {
  if (std::exchange(controls_.step, false) || running()) {
    simulation_.step(pointer);
    picture_stale_ = !running();
    return Ran::step;
  }
  if (!std::exchange(picture_stale_, false)) return Ran::nothing;
  simulation_.redraw();
  return Ran::redraw;
}

void Application::follow_view() {
  if (controls_.view == view_) return;
  if (Tool* closed = tool()) closed->close();
  view_ = controls_.view;
  show_title();
}

void Application::advance_tool() {
  try {
    if (Tool* shown = tool()) shown->advance();
  } catch (...) {
    controls_.view = View::scene;
    throw;
  }
}

void Application::follow_pointer(const Pointer& pointer) {
  const Scene& scene = *simulation_.configuration().scene;
  const Extent picture = picture_size(simulation_);
  if (scene.camera && (pointer.drag != glm::vec2(0) || pointer.wheel != 0)) {
    const float aspect = static_cast<float>(picture.width) / static_cast<float>(picture.height);
    simulation_.camera.orbit({pointer.drag.x * aspect, pointer.drag.y}, pointer.wheel);
    picture_stale_ = true;
  }
  if (scene.steer) scene.steer(pointer, picture, controls_.wanted.parameters);
}

/// While the window's edge is being dragged, the old picture is scaled instead.
void Application::follow_size(Extent size) {
  if (std::exchange(area_size_, size) != size) {
    area_changed_ = Clock::now();
    size_pending_ = true;
  } else if (Clock::now() - area_changed_ > std::chrono::milliseconds(100) &&
             std::exchange(size_pending_, false)) {
    controls_.wanted.viewport = size;
  }
}

void Application::carry_out_requests() {
  try {
    if (std::exchange(controls_.screenshot, false)) {
      const std::string path =
          unused_path("tandem-" + simulation_.configuration().scene->name, ".png");
      write_png(path, simulation_.read_picture());
      controls_.notice = {"Saved " + path};
    }
    if (std::exchange(controls_.restart, false)) {
      simulation_.restart();
      picture_stale_ = true;
    }
    follow_view();
    for (const auto& path : windows_.take_dropped()) editor_.drop(path);
    editor_.advance();
    reconfigure();
    advance_tool();
  } catch (const std::exception& error) {
    const Scene& running = *simulation_.configuration().scene;
    if (controls_.wanted.scene != &running && controls_.wanted.scene->is_version_of(running)) {
      editor_.report(error.what());
    } else {
      std::cerr << "tandem: " << error.what() << '\n';
      controls_.notice = {error.what(), true};
    }
    controls_.wanted = simulation_.configuration();
    if (!presenter_) attach_presenter();
    follow_view();
  }
}

void Application::reconfigure() {
  const Configuration before = simulation_.configuration();
  const Configuration& wanted = controls_.wanted;
  if (wanted == before) return;
  // A slider that rebuilds the scene takes effect when it is let go.
  if (ImGui::IsAnyItemActive() && wanted.scene == before.scene &&
      wanted.parameters.effect_of_change_from(before.parameters) != Effect::live)
    return;

  simulation_.reconfigure(wanted);
  picture_stale_ = true;
  controls_.notice = {};
  if (wanted.scene != before.scene) follow_languages();
  if (wanted.scene != before.scene && wanted.scene->is_version_of(*before.scene)) {
    std::cerr << "tandem: updated " << wanted.scene->name << '\n';
    controls_.notice = {"Updated"};
  }
  if (wanted.route != before.route || wanted.scene != before.scene) controls_.timings.clear();
  if (wanted.route != before.route) {
    try {
      attach_presenter();
    } catch (const Unavailable&) {
      simulation_.reconfigure(before);
      throw;
    }
  }
  show_title();
}

void Application::follow_languages() {
  const Scene& scene = *simulation_.configuration().scene;
  auto obstacles = lacking_;
  for (const Route& route : routes()) {
    if (const Gap* gap = scene.gap(route.cuda)) obstacles.try_emplace(&route, gap->summary());
  }
  if (std::exchange(controls_.obstacles, obstacles) != obstacles || controls_.pair[0] == nullptr)
    controls_.pair = default_pair(devices_, &scene);
}

void Application::attach_presenter() {
  presenter_.reset();
  const bool vulkan = simulation_.configuration().route->draws == Api::vulkan;
  if (vulkan && swapchain_obstacle_.empty()) {
    try {
      presenter_ = make_vulkan_presenter(windows_, simulation_.backend().stage());
    } catch (const Unavailable& error) {
      swapchain_obstacle_ = error.what();
    }
  }
  controls_.detour = vulkan ? swapchain_obstacle_ : "";
  if (!presenter_) presenter_ = make_gl_presenter(windows_, devices_);
  windows_.show(presenter_->window());
}

void Application::show_title() {
  const Configuration& now = simulation_.configuration();
  std::string title = std::format("Tandem: {} on {}", now.scene->name, now.route->name);
  if (view_ != View::scene)
    title += std::format(" - {}", views.at(static_cast<std::size_t>(view_)).name);
  if (title != glfwGetWindowTitle(presenter_->window()))
    glfwSetWindowTitle(presenter_->window(), title.c_str());
}

}  // namespace app::ui
