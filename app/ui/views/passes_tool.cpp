#include <chrono>

#include "support/text.hpp"
#include "tools/inspect/overlay.hpp"
#include "ui/panels/curves.hpp"
#include "ui/panels/theme.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/views/tool.hpp"

namespace app::ui {
namespace {

using Clock = std::chrono::steady_clock;

template <class Value>
void figure(const std::optional<Value>& value, auto to_text) {
  ImGui::TableNextColumn();
  if (value) return text(to_text(*value));
  muted("–");
  tooltip("This backend does not report it");
}

void time_cells(double milliseconds, std::optional<double> total, const ImVec4& colour) {
  cells({format_milliseconds(milliseconds)});
  ImGui::TableNextColumn();
  if (!total || !(*total > 0)) return;
  const auto share = static_cast<float>(milliseconds / *total);
  const ImVec2 cell = ImGui::GetCursorScreenPos();
  const auto bar = [&](float length, ImU32 fill) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {cell.x + em(2.3F), cell.y + em(0.25F)},
        {cell.x + em(2.3F + 1.9F * length), cell.y + em(0.7F)}, fill, em(0.1F));
  };
  bar(1, ImGui::GetColorU32(ImGuiCol_FrameBg));
  bar(share, ImGui::GetColorU32(colour));
  clipped_text(share < 0.005F ? "<1%" : std::format("{:.0f}%", 100 * share), em(4.2F));
}

void figure_cells(const PassFigures& pass) {
  cells({to_string(pass.grid) + (pass.launches > 1 ? std::format(", {} times", pass.launches) : ""),
         to_string(pass.block)});
  figure(pass.footprint.shared_bytes,
         [](std::size_t bytes) { return bytes == 0 ? "none" : format_bytes(bytes); });
  figure(pass.footprint.registers, [](unsigned count) { return std::to_string(count); });
  figure(pass.footprint.occupancy,
         [](double share) { return std::format("{:.0f}%", 100 * share); });
}

/// The live scene's kernels: their figures on two backends, their blocks, and overlays.
class PassesTool final : public Tool {
 public:
  using Tool::Tool;

  [[nodiscard]] float dock_height() const override { return 19; }
  [[nodiscard]] bool busy() const override {
    return !profile_ || !profile_->done() || (sweep_ && !sweep_->done());
  }

  void advance() override {
    Simulation& live = bench.simulation;
    Configuration now = live.configuration();
    now.instruments.traced_image.clear();
    if (now != measured_ || bench.controls.pair != pair_) {
      // A sweep tries every block anyway, so choosing one does not spoil it.
      if (measured_) measured_->instruments = now.instruments;
      if (now != measured_ || bench.controls.pair != pair_) sweep_.reset();
      profile_.reset();
      measured_ = now;
      pair_ = bench.controls.pair;
      changed_ = Clock::now();
    }
    if (std::exchange(sweep_wanted_, false) && chosen() != nullptr)
      sweep_ = std::make_unique<BlockSweep>(live, pair_, *chosen());
    if (ImGui::IsAnyItemActive() || Clock::now() - changed_ < std::chrono::milliseconds(300))
      return;
    if (!profile_) {
      profile_ = std::make_unique<PassProfile>(live, pair_);
    } else if (!profile_->done()) {
      profile_->advance();
    } else if (sweep_ && !sweep_->done()) {
      sweep_->advance();
    }
  }

  void close() override {
    profile_.reset();
    sweep_.reset();
    overlay_.reset();
    tracing_ = false;
    bench.controls.wanted.instruments.traced_image.clear();
  }

  void decorate(Presenter& presenter, const PictureArea& area, Ran ran) override {
    if (!layer_ || obstacle_to(*layer_, bench.simulation)) return overlay_.reset();
    if (ran != Ran::nothing || !overlay_) {
      const std::optional<Array> trace = read_trace(bench.simulation);
      if (!trace) return overlay_.reset();
      overlay_ = paint_overlay(*trace, *layer_);
    }
    ImGui::GetBackgroundDrawList()->AddImage(presenter.upload(overlay_->pixels), area.top_left,
                                             area.bottom_right);
  }

  void draw() override {
    overlay_bar();
    const float side_width = std::min(em(24), ImGui::GetContentRegionAvail().x / 3.6F);
    ImGui::BeginChild("passes", {-side_width - em(0.6F), 0});
    backend_combo("##first", bench.controls.pair[0], bench.controls, colours::sides[0]);
    ImGui::SameLine();
    backend_combo("##second", bench.controls.pair[1], bench.controls, colours::sides[1]);
    ImGui::SameLine();
    if (profile_ && !profile_->done()) {
      progress_bar(*profile_);
    } else if (ImGui::Button("Measure again")) {
      profile_.reset();
    }
    if (profile_) table(profile_->rows());
    ImGui::EndChild();
    ImGui::SameLine(0, em(0.6F));
    ImGui::BeginChild("block");
    if (const Kernel* kernel = chosen()) block_controls(*kernel);
    ImGui::EndChild();
  }

 private:
  [[nodiscard]] const Kernel* chosen() const {
    for (const Kernel& kernel : bench.simulation.plan().kernels) {
      if (kernel.pass.label == label_) return &kernel;
    }
    return nullptr;
  }

  void overlay_bar() {
    ImGui::AlignTextToFramePadding();
    text("Overlay");
    ImGui::SameLine();
    if (choice_button("off", !layer_)) layer_.reset();
    for (const auto& [layer, name] : {std::pair{Layer::blocks, "blocks"},
                                      {Layer::warps, "warps"},
                                      {Layer::sms, "SMs"},
                                      {Layer::wasted_lanes, "wasted lanes"}}) {
      const auto obstacle = obstacle_to(layer, bench.simulation);
      if (obstacle && layer_ == layer) layer_.reset();
      ImGui::SameLine();
      ImGui::BeginDisabled(obstacle.has_value());
      if (choice_button(name, layer_ == layer)) {
        layer_ = layer;
        overlay_.reset();
      }
      ImGui::EndDisabled();
      tooltip(
          obstacle.value_or("Each pixel records the thread that stored it. That slows the frame."));
    }
    std::string& image = bench.controls.wanted.instruments.traced_image;
    // A request that failed has been taken back, and must not be made again in every frame.
    if (tracing_ && image.empty() && bench.controls.notice.error) layer_.reset();
    tracing_ = layer_.has_value();
    if (!layer_) return image.clear();

    const std::vector<std::string> images = traceable_images(bench.simulation.plan());
    if (std::ranges::count(images, image) == 0) image = images.at(0);
    ImGui::SameLine(0, em(1));
    muted("of the pass that writes");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(7.5F));
    if (ImGui::BeginCombo("##image", image.c_str())) {
      for (const std::string& name : images) {
        if (ImGui::Selectable(name.c_str(), name == image)) image = name;
      }
      ImGui::EndCombo();
    }
    if (layer_ != Layer::wasted_lanes || !overlay_) return;
    ImGui::SameLine(0, em(1));
    heat_legend("busy", "idle");
    ImGui::SameLine(0, em(1));
    text(std::format("{:.0f}% wasted", 100 * overlay_->wasted), colours::warning);
  }

  /// Returns the time of all passes on one backend, once all are measured.
  [[nodiscard]] std::optional<double> total(std::size_t side) const {
    if (!profile_->done()) return std::nullopt;
    double sum = 0;
    for (const PassRow& row : profile_->rows())
      sum += row.figures.at(side).value_or(PassFigures{}).milliseconds;
    return sum;
  }

  void table(const std::vector<PassRow>& rows) {
    if (!rows.empty() && std::ranges::count(rows, label_, &PassRow::label) == 0)
      label_ = rows.back().label;
    ImGui::PushFont(nullptr, 0.9F * font_size);
    if (begin_table("figures", {"pass", "backend", "time", "share", "grid", "block", "shared",
                                "registers", "occupancy"})) {
      const std::array totals{total(0), total(1)};
      for (std::size_t side = 0; side < pair_.size() && rows.size() > 1; ++side) {
        ImGui::TableNextRow();
        ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_ScrollbarBg));
        ImGui::TableNextColumn();
        if (side == 0) muted("total");
        ImGui::TableNextColumn();
        text(pair_[side]->name, colours::sides.at(side));
        if (const auto& sum = totals.at(side)) cells({format_milliseconds(*sum)});
      }
      for (const PassRow& row : rows) {
        for (std::size_t side = 0; side < pair_.size(); ++side) {
          ImGui::TableNextRow();
          ImGui::TableNextColumn();
          const std::string name = (side == 0 ? "" : "##") + row.label;
          if (ImGui::Selectable(name.c_str(), row.label == label_,
                                ImGuiSelectableFlags_SpanAllColumns)) {
            label_ = row.label;
            sweep_.reset();
          }
          ImGui::TableNextColumn();
          text(pair_[side]->name, colours::sides.at(side));
          const std::optional<PassFigures>& figures = row.figures.at(side);
          if (!figures) continue;
          time_cells(figures->milliseconds, totals.at(side), colours::sides.at(side));
          figure_cells(*figures);
        }
      }
      ImGui::EndTable();
    }
    ImGui::PopFont();
  }

  void block_controls(const Kernel& kernel) {
    std::vector<Size3> choices = block_choices(kernel, bench.simulation.device());
    if (choices.empty())
      return hint(
          std::format("The source of {} depends on its block of {}. Choose another pass to change "
                      "or sweep the block.",
                      label_, to_string(kernel.block)));
    if (kernel.free_axes > 1) choices.insert(choices.end(), {{32, 1}, {1, 32}, {128, 1}, {32, 8}});
    auto& blocks = bench.controls.wanted.instruments.blocks;
    ImGui::AlignTextToFramePadding();
    text("Block");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(6));
    if (ImGui::BeginCombo("##block", to_string(kernel.block).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
      if (ImGui::Selectable("default")) blocks.erase(label_);
      for (const Size3 block : choices) {
        if (ImGui::Selectable(to_string(block).c_str(), block == kernel.block))
          blocks[label_] = block;
      }
      ImGui::EndCombo();
    }
    ImGui::SameLine();
    if (sweep_ && !sweep_->done()) {
      progress_bar(*sweep_);
    } else {
      sweep_wanted_ |= ImGui::Button("Sweep", {-FLT_MIN, 0});
    }
    if (!sweep_)
      return hint(std::format("A sweep times {} at each block size, on both backends.", label_));
    std::vector<std::string> ticks;
    for (const Size3 block : sweep_->blocks()) ticks.push_back(std::to_string(block.volume()));
    const auto curve = [&](std::size_t side) {
      return Curve{pair_.at(side)->name, colours::sides.at(side), false,
                   sweep_->microseconds().at(side)};
    };
    plot_curves("threads per block", ticks, "microseconds", {curve(0), curve(1)}, -1);
  }

  std::optional<Configuration> measured_;
  BackendPair pair_{};
  Clock::time_point changed_;
  std::unique_ptr<PassProfile> profile_;
  std::unique_ptr<BlockSweep> sweep_;
  bool sweep_wanted_ = false;
  std::string label_;
  std::optional<Layer> layer_;
  bool tracing_ = false;
  std::optional<Overlay> overlay_;
};

}  // namespace

std::unique_ptr<Tool> make_passes_tool(const ToolContext& workbench) {
  return std::make_unique<PassesTool>(workbench);
}

}  // namespace app::ui
