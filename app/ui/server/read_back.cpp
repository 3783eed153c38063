#include "ui/server/read_back.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

namespace app::ui {
namespace {

/// Encloses all that is drawn from a texture other than the font's.
Region region_of_pictures(const ImDrawData& data) {
  const ImRect empty(FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX);
  ImRect all = empty;
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      if (command.TexRef._TexData != nullptr || command.ElemCount == 0) continue;
      ImRect drawn = empty;
      for (const ImDrawIdx index :
           std::span(list->IdxBuffer.Data + command.IdxOffset, command.ElemCount))
        drawn.Add(list->VtxBuffer.Data[command.VtxOffset + index].pos);
      drawn.ClipWithFull(ImRect(command.ClipRect));
      drawn.ClipWithFull({{0, 0}, data.DisplaySize});
      if (drawn.GetArea() > 0) all.Add(drawn);
    }
  }
  if (all.IsInverted()) return {};
  all.Floor();
  const auto pixels = [](float value) { return static_cast<std::size_t>(value); };
  return {pixels(all.Min.x), pixels(all.Min.y), pixels(all.GetWidth()), pixels(all.GetHeight())};
}

}  // namespace

struct ReadBack::Pool {
  std::unique_ptr<WindowFrame> take(const ArrayShape& shape) {
    const std::scoped_lock lock(mutex);
    for (std::unique_ptr<WindowFrame>& spare : spares) {
      if (spare && spare->pixels.shape == shape) return std::move(spare);
      spare = nullptr;
    }
    return std::make_unique<WindowFrame>(WindowFrame{Array(Scalar::u8, shape)});
  }

  void keep(std::unique_ptr<WindowFrame> frame) {
    const std::scoped_lock lock(mutex);
    *std::find(spares.begin(), spares.end() - 1, nullptr) = std::move(frame);
  }

  std::mutex mutex;
  std::array<std::unique_ptr<WindowFrame>, 3> spares;
};

ReadBack::ReadBack() : pool_(std::make_shared<Pool>()) {}

void ReadBack::expect(bool bottom_row_first, std::function<std::span<const std::byte>()> wait) {
  shape_ = {size.height, size.width, 4};
  picture_ = region_of_pictures(*ImGui::GetDrawData());
  bottom_row_first_ = bottom_row_first;
  wait_ = std::move(wait);
}

SharedFrame ReadBack::take() {
  if (!wait_) return nullptr;
  std::unique_ptr<WindowFrame> frame = pool_->take(shape_);
  frame->picture = picture_;
  const std::span<const std::byte> rows = std::exchange(wait_, nullptr)();
  const std::size_t height = shape_[0];
  const std::size_t pitch = 4 * shape_[1];
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t from = bottom_row_first_ ? height - 1 - y : y;
    std::memcpy(&frame->pixels.bytes[y * pitch], &rows[from * pitch], pitch);
  }
  return {frame.release(),
          [pool = pool_](WindowFrame* used) { pool->keep(std::unique_ptr<WindowFrame>(used)); }};
}

}  // namespace app::ui
