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

void ReadBack::expect(Copy copy) {
  shape_ = {size.height, size.width, 4};
  picture_ = region_of_pictures(*ImGui::GetDrawData());
  copy_ = std::move(copy);
}

SharedFrame ReadBack::take() {
  if (!pending()) return nullptr;
  const Copy copy = std::exchange(copy_, {});
  std::unique_ptr<WindowFrame> frame = pool_->take(shape_);
  frame->picture = picture_;
  const std::span<const std::byte> rows = copy.wait();
  const std::size_t height = shape_[0];
  const std::size_t pitch = 4 * shape_[1];
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t from = copy.bottom_row_first ? height - 1 - y : y;
    std::memcpy(&frame->pixels.bytes[y * pitch], &rows[from * pitch], pitch);
  }
  return {frame.release(),
          [pool = pool_](WindowFrame* used) { pool->keep(std::unique_ptr<WindowFrame>(used)); }};
}

}  // namespace app::ui
