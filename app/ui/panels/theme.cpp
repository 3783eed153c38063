#include "ui/panels/theme.hpp"

#include <implot.h>

#include <utility>

#include "support/embedded.hpp"

namespace app::ui {
namespace {

ImVec4 slate(float lightness) {
  return {0.86F * lightness, 0.94F * lightness, 1.2F * lightness, 1};
}

ImVec4 accent(float alpha) {
  return {colours::accent.x, colours::accent.y, colours::accent.z, alpha};
}

ImGuiStyle unscaled_style() {
  ImGuiStyle style;
  style.FontSizeBase = font_size;
  style.WindowPadding = {16, 12};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 6};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.PopupRounding = 5;
  style.GrabRounding = 4;
  style.GrabMinSize = 8;
  style.ScrollbarSize = 10;
  style.DisabledAlpha = 0.35F;
  style.SeparatorTextBorderSize = 1;
  style.SeparatorTextPadding = {0, 5};

  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImVec4 colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({ImGuiCol_Text}, {0.90F, 0.92F, 0.96F, 1});
  paint({ImGuiCol_TextDisabled}, slate(0.6F));
  paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, slate(0.075F));
  paint({ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg},
        slate(0.11F));
  paint({ImGuiCol_FrameBg, ImGuiCol_Button}, slate(0.14F));
  paint({ImGuiCol_Border, ImGuiCol_Separator}, slate(0.18F));
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab},
        slate(0.22F));
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab}, accent(0.55F));
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}, accent(1));
  paint({ImGuiCol_Header}, accent(0.22F));
  paint({ImGuiCol_ModalWindowDimBg}, {0, 0, 0, 0.6F});
  return style;
}

}  // namespace

Theme::Theme() {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  const std::string_view font = embedded_files().at("font.ttf");
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                 font_size, &config);

  ImPlotStyle& plots = ImPlot::GetStyle();
  plots.PlotPadding = {0, 4};
  plots.PlotBorderSize = 0;
  plots.PlotMinSize = {16, 16};
  plots.Colors[ImPlotCol_FrameBg] = {0, 0, 0, 0};
  plots.Colors[ImPlotCol_PlotBg] = slate(0.05F);
  plots.Colors[ImPlotCol_AxisText] = slate(0.6F);
  plots.Colors[ImPlotCol_AxisGrid] = slate(0.16F);
}

Theme::~Theme() {
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

void Theme::set_scale(float scale) {
  if (std::exchange(scale_, scale) == scale) return;
  ImGuiStyle& style = ImGui::GetStyle() = unscaled_style();
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;
}

}  // namespace app::ui
