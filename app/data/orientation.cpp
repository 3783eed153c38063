#include "data/orientation.hpp"

#include <libexif/exif-data.h>

#include <cstring>
#include <memory>

#include "data/batches.hpp"

namespace app {

Orientation::Orientation(std::string_view exif) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()),
                              static_cast<unsigned>(exif.size())),
      exif_data_unref);
  if (!data) throw std::bad_alloc();
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->size < 2) return;
  const unsigned tag = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  if (tag >= 1 && tag <= 8) tag_ = tag;
}

ArrayShape Orientation::upright(ArrayShape stored) const {
  if (tag_ >= 5) std::swap(stored[0], stored[1]);
  return stored;
}

Array Orientation::upright(Array stored) const {
  if (tag_ == 1) return stored;
  const std::size_t height = stored.shape[0];
  const std::size_t width = stored.shape[1];
  const std::size_t pixel = stored.shape[2] * size_of(stored.scalar);
  const bool flip_x = tag_ == 2 || tag_ == 3 || tag_ >= 7;
  const bool flip_y = tag_ == 3 || tag_ == 4 || tag_ == 6 || tag_ == 7;
  Array turned(stored.scalar, upright(stored.shape));
  in_batches(width * height, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      const std::size_t x = flip_x ? width - 1 - i % width : i % width;
      const std::size_t y = flip_y ? height - 1 - i / width : i / width;
      const std::size_t to = tag_ >= 5 ? x * height + y : y * width + x;
      std::memcpy(&turned.bytes[to * pixel], &stored.bytes[i * pixel], pixel);
    }
  });
  return turned;
}

}  // namespace app
