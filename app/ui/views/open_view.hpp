#pragma once

#include "ui/views/tool.hpp"

namespace app::ui {

/// Holds the tool of every view, and runs the one that is open.
class OpenView {
 public:
  explicit OpenView(const ToolContext& bench)
      : tools_{nullptr,
               make_data_tool(bench),
               make_passes_tool(bench),
               make_split_tool(bench),
               make_threads_tool(bench),
               make_experiments_tool(bench),
               make_benchmark_tool(bench),
               make_doctor_tool(bench)} {}

  [[nodiscard]] View view() const { return view_; }
  /// Returns null for the bare scene.
  [[nodiscard]] Tool* tool() const { return tools_.at(static_cast<std::size_t>(view_)).get(); }
  [[nodiscard]] bool covers_picture() const {
    return tool() != nullptr && tool()->dock_height() == 0;
  }
  [[nodiscard]] bool pauses_scene() const { return tool() != nullptr && tool()->pauses_scene(); }

  void open(View view);
  /// Lets the tool do some work. If that throws, the tool is closed.
  void advance();
  void draw(Presenter& presenter, const PictureArea& area, Ran ran);

 private:
  /// These are in the order of View.
  std::array<std::unique_ptr<Tool>, views.size()> tools_;
  View view_ = View::scene;
  /// A tool must take no input from within its own advance().
  bool advancing_ = false;
};

}  // namespace app::ui
