#include "ui/application.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <format>

#include "data/png.hpp"
#include "scenes/scenes.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace app::ui {
namespace {

constexpr Extent panels{static_cast<unsigned>(sidebar_width * font_size),
                        static_cast<unsigned>(status_height * font_size)};

constexpr const char* cancelled_notice = "The frame was cancelled";

Extent with_panels(Extent picture) {
  return {picture.width + panels.width, picture.height + panels.height};
}

Extent picture_size(const Simulation& simulation) {
  return simulation.plan().resources[simulation.plan().display].extent();
}

}  // namespace

Extent first_picture_size(const Geometry& geometry) {
  const Extent remembered{static_cast<unsigned>(geometry.width),
                          static_cast<unsigned>(geometry.height)};
  const Extent window =
      fit_to_screen(geometry.width > 0 && geometry.height > 0 ? remembered : Extent{1440, 810});
  constexpr unsigned smallest = 200;
  return {std::max(window.width, panels.width + smallest) - panels.width,
          std::max(window.height, panels.height + smallest) - panels.height};
}

Application::Application(const Start& start, SettingsFile& settings)
    : continuity_(settings, start.session),
      windows_(with_panels(start.request.viewport), start.devices.validate,
               start.session.settings.window),
      devices_(windows_.attach(start.devices)),
      simulation_(devices_, first_configuration(start)),
      controls_{.wanted = simulation_.configuration()},
      availability_(devices_, simulation_, controls_),
      editor_({devices_, simulation_, controls_}, start.files) {
  continuity_.restore(controls_);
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
  simulation_.monitor = [this](const FrameProgress& progress) {
    return wait_for_long_frame(progress);
  };
}

Configuration Application::first_configuration(const Start& start) {
  const Scene* scene = start.request.scene;
  const auto last = std::ranges::find(routes(), start.session.settings.backend, &Route::name);
  const Route* route = nullptr;
  if (start.backend.empty() && last != routes().end()) {
    const auto obstacle = obstacle_to(*last, devices_, scene);
    std::cerr << (obstacle ? std::format("tandem: not {} as last time: {}\n", last->name, *obstacle)
                           : std::format("tandem: using {}, as last time\n", last->name));
    if (!obstacle) route = &*last;
  }
  if (route == nullptr)
    route = &choose_route(start.backend.empty() ? "auto" : start.backend, devices_, scene);
  if (!start.backend.empty()) continuity_.choose(start.backend == "auto" ? "" : start.backend);

  Configuration first = configure(start.request, *route, devices_);
  first.options.timed = true;
  first.options.outlives_strays = true;
  continuity_.follow(first, open_route(*route, devices_).device_class);
  return first;
}

bool Application::turn() {
  if (await_events()) {
    frame();
    carry_out_requests();
    long_frame_.reset();
    if (!ImGui::GetCurrentContext()->InputEventsTrail.empty()) frames_awake_ = 0;
  }
  continuity_.save(controls_, windows_, false);
  return !closing();
}

unsigned Application::finish() {
  continuity_.save(controls_, windows_, true);
  simulation_.backend().finish();
  return devices_.log().count();
}

bool Application::await_events() {
  // ImGui spreads a burst of input over several frames, and settles a frame or two after it.
  constexpr auto settling = std::chrono::milliseconds(300);
  constexpr int settling_frames = 8;
  const bool hidden = windows_.hidden();
  if (picture_stale_ || availability_.busy() || editor_.busy() ||
      (tool() != nullptr && tool()->busy()) || ImGui::IsAnyItemActive())
    frames_awake_ = 0;
  const bool settled = ++frames_awake_ > settling_frames &&
                       Clock::now() - std::max(woken_, area_changed_) > settling;
  if (hidden || (!running() && settled)) {
    continuity_.save(controls_, windows_, true);
    glfwWaitEvents();
    woken_ = Clock::now();
    frames_awake_ = 0;
  } else {
    glfwPollEvents();
  }
  return !hidden;
}

void Application::frame() {
  const PictureArea area = begin_window_frame();
  follow_size(area.size);
  Ran ran = Ran::nothing;
  try {
    ran = run_scene(area.pointer);
    if (Tool* shown = tool()) shown->follow(ran, area.pointer);
  } catch (const FrameCancelled&) {
    after_cancel();
  }
  redraw_is_optional_ &= picture_stale_;
  // Waiting for a long frame has presented the window's frame already.
  end_window_frame(open_frame_ ? area : begin_window_frame(), ran);
  keep_timings(simulation_.backend(), controls_.timings);
}

PictureArea Application::begin_window_frame(bool waiting) {
  theme_.set_scale(ImGui_ImplGlfw_GetContentScaleForWindow(presenter_->window()));
  presenter_->begin_frame(windows_.take_resized());
  const PictureArea area =
      picture_area(picture_size(simulation_), tool() != nullptr ? tool()->dock_height() : 0);
  open_frame_ = area;
  follow_pointer(area.pointer);
  hotkeys(controls_, simulation_);
  sidebar(controls_, simulation_);
  status_line(controls_, simulation_,
              waiting     ? "working"
              : running() ? std::format("{:.0f} frames/s", ImGui::GetIO().Framerate)
                          : "paused");
  return area;
}

void Application::end_window_frame(const PictureArea& area, Ran ran) {
  if (!picture_covered()) {
    ImGui::GetBackgroundDrawList()->AddImage(presenter_->picture(simulation_.backend()),
                                             area.top_left, area.bottom_right);
  }
  if (Tool* shown = tool()) {
    shown->decorate(*presenter_, area, ran);
    begin_tool_panel(shown->dock_height());
    ImGui::PushID(static_cast<int>(view_));
    ImGui::BeginDisabled(tool_advancing_);
    shown->draw();
    ImGui::EndDisabled();
    ImGui::PopID();
    ImGui::End();
  }
  editor_.draw(area);
  error_banner(controls_.notice, area);
  presenter_->present(controls_.vsync);
  open_frame_.reset();
}

bool Application::wait_for_long_frame(const FrameProgress& progress) {
  // Between the window's frames, the work is for the configuration that the user wants.
  if (progress.reports == 1 || !long_frame_) {
    long_frame_.emplace(LongFrame::Purpose{
        open_frame_ ? simulation_.configuration() : controls_.wanted, view_, controls_.paused});
  }
  LongFrame& long_frame = *long_frame_;
  if (!presenter_ || !long_frame.due(progress)) return true;
  frames_awake_ = 0;
  if (redraw_is_optional_ && open_frame_) return false;
  if (!open_frame_) glfwPollEvents();
  verdict_ = LongFrame::Verdict::go_on;
  if (open_frame_ || !windows_.hidden()) {
    const PictureArea area = open_frame_ ? *open_frame_ : begin_window_frame(true);
    verdict_ = long_frame.draw(progress, controls_, area);
    end_window_frame(area, Ran::nothing);
  }
  return verdict_ == LongFrame::Verdict::go_on && !closing();
}

void Application::after_cancel() {
  const LongFrame::Verdict verdict = std::exchange(verdict_, LongFrame::Verdict::go_on);
  picture_stale_ = verdict != LongFrame::Verdict::go_on;
  redraw_is_optional_ = verdict == LongFrame::Verdict::stopped;
  if (verdict != LongFrame::Verdict::stopped) return;
  controls_.paused = true;
  controls_.step = false;
  controls_.notice = {cancelled_notice};
  std::cerr << "tandem: the frame was cancelled at step " << simulation_.steps() << '\n';
}

bool Application::closing() const {
  return controls_.quit || glfwWindowShouldClose(window()) == GLFW_TRUE;
}

Ran Application::run_scene(const Pointer& pointer) {
  if (std::exchange(controls_.step, false) || running()) {
    redraw_is_optional_ = false;
    if (controls_.notice.text == cancelled_notice) controls_.notice = {};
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
  availability_.complete();
  view_ = controls_.view;
  show_title();
}

void Application::advance_tool() {
  tool_advancing_ = true;
  try {
    if (Tool* shown = tool()) shown->advance();
  } catch (...) {
    tool_advancing_ = false;
    if (Tool* shown = tool()) shown->close();
    if (verdict_ != LongFrame::Verdict::superseded) controls_.view = View::scene;
    throw;
  }
  tool_advancing_ = false;
}

void Application::follow_pointer(const Pointer& pointer) {
  const Scene& scene = *simulation_.configuration().scene;
  const Extent picture = picture_size(simulation_);
  if (scene.camera && (pointer.drag != glm::vec2(0) || pointer.wheel != 0)) {
    const float aspect = static_cast<float>(picture.width) / static_cast<float>(picture.height);
    simulation_.camera.orbit({pointer.drag.x * aspect, pointer.drag.y}, pointer.wheel);
    picture_stale_ = true;
  }
  if (scene.steer && controls_.wanted.scene == &scene)
    scene.steer(pointer, picture, controls_.wanted.parameters);
}

/// While the window's edge is being dragged, the old picture is scaled instead.
void Application::follow_size(Extent size) {
  if (std::exchange(area_size_, size) != size) {
    area_changed_ = Clock::now();
    size_pending_ = true;
  } else if (Clock::now() - area_changed_ > std::chrono::milliseconds(100) &&
             std::exchange(size_pending_, false) && size != Extent{}) {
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
    availability_.advance();
    compile_other_scenes();
    show_stray();
  } catch (const FrameCancelled&) {
    if (verdict_ == LongFrame::Verdict::stopped) controls_.wanted = simulation_.configuration();
    continuity_.follow(simulation_.configuration(), simulation_.device().device_class);
    after_cancel();
  } catch (const std::bad_alloc&) {
    refuse("the host is out of memory");
  } catch (const std::exception& error) {
    refuse(error.what());
  }
}

void Application::refuse(const std::string& reason) {
  const Configuration& running = simulation_.configuration();
  const Configuration wanted = std::exchange(controls_.wanted, running);
  if (wanted.scene != running.scene && wanted.scene->is_version_of(*running.scene)) {
    editor_.report(reason);
  } else {
    const std::string outcome = wanted == running ? "" : "\nThe scene runs on as it was.";
    std::cerr << "tandem: " << reason << outcome << '\n';
    controls_.notice = {reason + outcome, true};
  }
  continuity_.follow(running, simulation_.device().device_class);
  if (!presenter_) attach_presenter();
  follow_view();
}

void Application::reconfigure() {
  if (controls_.wanted == simulation_.configuration()) return;
  const Configuration before = simulation_.configuration();
  // A copy, since the controls go on working during long start passes.
  const Configuration wanted = controls_.wanted;
  // A slider that rebuilds the scene takes effect when it is let go.
  if (ImGui::IsAnyItemActive() && wanted.scene == before.scene &&
      wanted.parameters.effect_of_change_from(before.parameters) != Effect::live)
    return;

  continuity_.follow(wanted, simulation_.device().device_class);
  simulation_.reconfigure(wanted);
  picture_stale_ = true;
  redraw_is_optional_ = false;
  // The window settles on its size by itself, which must not take a message away unread.
  if (wanted.viewport == before.viewport) controls_.notice = {};
  if (wanted.scene != before.scene) availability_.follow_scene();
  if (wanted.scene != before.scene && wanted.scene->is_version_of(*before.scene)) {
    std::cerr << "tandem: updated " << wanted.scene->name << '\n';
    controls_.notice = {"Updated"};
  }
  if (wanted.route != before.route || wanted.scene != before.scene ||
      wanted.parameters.effect_of_change_from(before.parameters) == Effect::restart)
    controls_.timings.clear();
  if (wanted.route != before.route) {
    try {
      attach_presenter();
    } catch (const std::exception&) {
      simulation_.reconfigure(before);
      throw;
    }
    continuity_.choose(wanted.route->name);
  }
  show_title();
}

/// So that the first switch to each is as quick as later ones. Software drivers have no core to
/// spare.
void Application::compile_other_scenes() {
  const Configuration& now = simulation_.configuration();
  const DeviceTraits& device = simulation_.device();
  if (device.device_class == DeviceClass::software ||
      std::exchange(compiled_for_, now.route) == now.route)
    return;
  for (const Scene& scene : built_in_scenes()) {
    const Parameters defaults(scene.parameters, device.device_class);
    ahead_.add(*now.route, scene.plan({defaults, device, now.viewport, {}}), now.options);
  }
}

void Application::show_stray() {
  const std::optional<std::string> stray = simulation_.backend().take_stray();
  if (!stray) return;
  std::cerr << "tandem: " << *stray << '\n';
  controls_.notice = {*stray + "\nThe scene runs on, but its results are not to be trusted.", true};
  frames_awake_ = 0;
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
