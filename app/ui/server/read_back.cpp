#include "ui/server/read_back.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

namespace app::ui {

struct ReadBack::Pool {
  std::unique_ptr<Array> take(const ArrayShape& shape) {
    const std::scoped_lock lock(mutex);
    for (std::unique_ptr<Array>& spare : spares) {
      if (spare && spare->shape == shape) return std::move(spare);
      spare = nullptr;
    }
    return std::make_unique<Array>(Scalar::u8, shape);
  }

  void keep(std::unique_ptr<Array> frame) {
    const std::scoped_lock lock(mutex);
    *std::find(spares.begin(), spares.end() - 1, nullptr) = std::move(frame);
  }

  std::mutex mutex;
  std::array<std::unique_ptr<Array>, 3> spares;
};

ReadBack::ReadBack() : pool_(std::make_shared<Pool>()) {}

void ReadBack::expect(bool bottom_row_first, std::function<std::span<const std::byte>()> wait) {
  shape_ = {size.height, size.width, 4};
  bottom_row_first_ = bottom_row_first;
  wait_ = std::move(wait);
}

WindowFrame ReadBack::take() {
  if (!wait_) return nullptr;
  std::unique_ptr<Array> frame = pool_->take(shape_);
  const std::span<const std::byte> rows = std::exchange(wait_, nullptr)();
  const std::size_t height = shape_[0];
  const std::size_t pitch = 4 * shape_[1];
  for (std::size_t y = 0; y < height; ++y) {
    const std::size_t from = bottom_row_first_ ? height - 1 - y : y;
    std::memcpy(&frame->bytes[y * pitch], &rows[from * pitch], pitch);
  }
  return {frame.release(),
          [pool = pool_](Array* used) { pool->keep(std::unique_ptr<Array>(used)); }};
}

}  // namespace app::ui
