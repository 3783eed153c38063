#include "support/text.hpp"
#include "ui/panels/control_map.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/views/thread_map.hpp"
#include "ui/views/tool.hpp"

namespace app::ui {
namespace {

// The map draws a rectangle for each thread in every frame.
constexpr std::size_t most_threads = std::size_t{1} << 18;

void axes_input(const char* label, Size3& size) {
  ImGui::AlignTextToFramePadding();
  text(label);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(11));
  std::array axes{size.x, size.y, size.z};
  const unsigned least = 1;
  const unsigned most = INT32_MAX;
  ImGui::DragScalarN((std::string("##") + label).c_str(), ImGuiDataType_U32, axes.data(),
                     axes.size(), 0.1F, &least, &most, nullptr, ImGuiSliderFlags_AlwaysClamp);
  tooltip("x, y and z. Drag, or double-click to type");
  size = {axes[0], axes[1], axes[2]};
}

void limits_of(const BackendInfo& backend_info, const DeviceTraits& device) {
  const LaunchLimits limits = launch_limits(backend_info, device);
  ImGui::Separator();
  for (const auto& [name, value] : {std::pair{limits.grid_name, axes_text(limits.grid)},
                                    {limits.block_name, axes_text(limits.block)},
                                    {limits.threads_name, std::to_string(limits.threads)}}) {
    const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    muted(name);
    ImGui::SameLine();
    ImGui::SetCursorPosX(end - ImGui::CalcTextSize(value.c_str()).x);
    text(value);
  }
}

/// One launch shape, recorded on two backends and shown side by side.
class ThreadsTool final : public Tool {
 public:
  using Tool::Tool;

  [[nodiscard]] bool busy() const override {
    return again_ || launched_ != shape_ || sides_[0].backend_info != bench.controls.pair[0] ||
           sides_[1].backend_info != bench.controls.pair[1];
  }

  void advance() override {
    if (!busy() || ImGui::IsAnyItemActive()) return;
    const auto has_warps = [&](const BackendInfo* backend_info) {
      return open_backend(*backend_info, bench.devices).subgroups;
    };
    if (!launched_ && std::ranges::all_of(bench.controls.pair, has_warps))
      view_.colouring = Colouring::warp;
    if (launched_ != shape_) view_ = {view_.colouring};
    again_ = false;
    launched_ = shape_;
    for (std::size_t i = 0; i < sides_.size(); ++i) {
      const BackendInfo& backend_info = *bench.controls.pair.at(i);
      Side& side = sides_[i] = {&backend_info, open_backend(backend_info, bench.devices)};
      try {
        side.launch = record_launch(backend_info, bench.devices, shape_, most_threads);
      } catch (const InputError& error) {
        side.refusal = error.what();
      }
    }
  }

  void close() override {}

  void draw() override {
    shape_bar();
    view_bar();
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.5F), em(0.2F)});
    const float height = ImGui::GetContentRegionAvail().y;
    if (sides_[0].backend_info != nullptr &&
        ImGui::BeginTable("sides", 2, ImGuiTableFlags_SizingStretchSame)) {
      for (std::size_t i = 0; i < sides_.size(); ++i) {
        ImGui::TableNextColumn();
        ImGui::PushID(static_cast<int>(i));
        draw_side(i, height - em(21));
        ImGui::PopID();
      }
      ImGui::EndTable();
    }
    ImGui::PopStyleVar();
  }

 private:
  struct Side {
    const BackendInfo* backend_info = nullptr;
    DeviceTraits device;
    std::optional<Launch> launch;
    std::string refusal;
  };

  void shape_bar() {
    axes_input("Grid", shape_.grid);
    ImGui::SameLine(0, em(1));
    axes_input("Block", shape_.block);
    ImGui::SameLine(0, em(0.6F));
    for (const auto& [name, shape] : {std::pair{"1D", LaunchShape{{6}, {100}}},
                                      {"2D", first_shape},
                                      {"3D", {{3, 2, 2}, {6, 5, 3}}},
                                      {"Fill the GPU", {{24, 16}, {16, 16}}},
                                      {"Too large", {{1}, {32, 32, 2}}}}) {
      ImGui::SameLine();
      if (choice_button(name, shape == shape_)) shape_ = shape;
    }
    ImGui::SameLine(0, em(1));
    if (ImGui::Button("Launch again")) again_ = true;
  }

  void view_bar() {
    ImGui::AlignTextToFramePadding();
    text("Color");
    for (int index = 0; const char* name : {"block", "warp", "lane", "SM", "start order"}) {
      const auto colouring = static_cast<Colouring>(index++);
      ImGui::SameLine();
      if (choice_button(name, colouring == view_.colouring)) view_.colouring = colouring;
    }
    ImGui::SameLine(0, em(1));
    ImGui::SetNextItemWidth(em(8));
    slider_for("##zoom", view_.zoom, 1, 200, "zoom %.1f", true);
    tooltip("Or scroll over a map, and drag it");
    int last = 0;
    for (const Side& side : sides_) {
      if (side.launch) last = static_cast<int>(side.launch->threads.back().position.z);
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(8));
    ImGui::BeginDisabled(last == 0);
    slider_for("##slice", view_.slice, 0, last, "slice z = %.0f");
    name_control("slice");
    ImGui::EndDisabled();
    ImGui::SameLine(0, em(1));
    muted("Point at a thread. A cut corner marks a partial warp.");
  }

  void draw_side(std::size_t index, float map_height) {
    const Side& side = sides_.at(index);
    backend_combo("##backend", bench.controls.pair.at(index), bench.controls,
                  colours::sides.at(index));
    ImGui::SameLine();
    muted(std::format("{} on {}", side.backend_info->cuda ? "CUDA" : "GLSL", side.device.name));
    if (side.launch) {
      thread_map(*side.launch, view_, {ImGui::GetContentRegionAvail().x, map_height});
    } else {
      ImGui::PushTextWrapPos();
      text("Refused: " + side.refusal, colours::error);
      ImGui::PopTextWrapPos();
    }
    ImGui::PushFont(nullptr, 0.9F * font_size);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.12F));
    if (side.launch) thread_details(*side.launch, view_, side.backend_info->cuda);
    ImGui::Dummy({0, em(0.2F)});
    limits_of(*side.backend_info, side.device);
    ImGui::PopStyleVar();
    ImGui::PopFont();
  }

  static constexpr LaunchShape first_shape{{2, 2}, {12, 7}};

  LaunchShape shape_ = first_shape;
  std::optional<LaunchShape> launched_;
  bool again_ = false;
  std::array<Side, 2> sides_;
  MapView view_;
};

}  // namespace

std::unique_ptr<Tool> make_threads_tool(const ToolContext& workbench) {
  return std::make_unique<ThreadsTool>(workbench);
}

}  // namespace app::ui
