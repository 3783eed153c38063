#pragma once

#include "ui/panels/panels.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {

/// What the tools work with. All of it outlives them.
struct ToolContext {
  Devices& devices;
  Simulation& simulation;
  Controls& controls;
};

/// What the live simulation ran for this frame of the window.
enum class Ran { nothing, redraw, step };

/// One of the views besides the bare scene. Only the chosen one is ever called.
class Tool {
 public:
  explicit Tool(const ToolContext& workbench) : bench(workbench) {}
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  virtual ~Tool() = default;

  /// Returns the ems that the tool takes below the picture, or 0 if it takes the picture's place.
  [[nodiscard]] virtual float dock_height() const { return 0; }
  /// Tells whether the live scene stands still while the tool is open.
  [[nodiscard]] virtual bool pauses_scene() const { return dock_height() == 0; }
  /// Tells whether the tool has work left, so that the window must not sleep.
  [[nodiscard]] virtual bool busy() const = 0;

  /// Called after the live simulation's frame, to run one beside it.
  virtual void follow(Ran /*ran*/, const Pointer& /*pointer*/) {}
  /// Draws over the picture of a tool that is docked.
  virtual void decorate(Presenter& /*presenter*/, const PictureArea& /*area*/, Ran /*ran*/) {}
  /// Fills the current ImGui window.
  virtual void draw() = 0;
  /// Called between frames, to use the GPU.
  virtual void advance() = 0;
  /// Gives up whatever costs time or GPU memory.
  virtual void close() = 0;

 protected:
  ToolContext bench;
};

std::unique_ptr<Tool> make_data_tool(const ToolContext& workbench);
std::unique_ptr<Tool> make_threads_tool(const ToolContext& workbench);
std::unique_ptr<Tool> make_passes_tool(const ToolContext& workbench);
std::unique_ptr<Tool> make_split_tool(const ToolContext& workbench);
std::unique_ptr<Tool> make_experiments_tool(const ToolContext& workbench);
std::unique_ptr<Tool> make_benchmark_tool(const ToolContext& workbench);
std::unique_ptr<Tool> make_doctor_tool(const ToolContext& workbench);

/// A list of the backends that can run.
void backend_combo(const char* id, const BackendInfo*& backend_info, const Controls& controls,
                   const ImVec4& colour);

/// A bar that runs from cold to hot between the two labels.
void heat_legend(const std::string& cold, const std::string& hot);

}  // namespace app::ui
