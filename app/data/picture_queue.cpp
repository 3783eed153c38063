#include "data/picture_queue.hpp"

#include <algorithm>

#include "data/jpeg.hpp"
#include "data/png.hpp"

namespace app {

void PictureQueue::add(std::filesystem::path path, FileType type, Array pixels) {
  constexpr std::size_t most_bytes = std::size_t{512} << 20;
  const std::size_t room = std::min<std::size_t>(core_count(), most_bytes / pixels.bytes.size());
  writing_.emplace_back([path = std::move(path), type, pixels = std::move(pixels)] {
    (type == FileType::jpeg ? write_jpeg : write_png)(path, pixels);
    return std::monostate{};
  });
  wait_until(room);
}

void PictureQueue::wait_until(std::size_t most_left) {
  for (; writing_.size() > most_left; writing_.pop_front())
    static_cast<void>(writing_.front().get());
}

}  // namespace app
