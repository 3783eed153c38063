#pragma once

#include <tandem/access.hpp>

#include "devices/cuda/executor.hpp"

namespace app {

/// One copy of a plan's shared resources, as the interop library's buffers and images.
template <class Buffer, class Image>
class SharedSet {
 public:
  void add(ResourceId id, std::shared_ptr<Buffer> buffer) {
    all_.emplace_back(*(buffers[id] = std::move(buffer)));
  }
  void add(ResourceId id, std::shared_ptr<Image> image) {
    all_.emplace_back(*(images[id] = std::move(image)));
  }

  [[nodiscard]] std::span<const tandem::ResourceRef> all() const { return all_; }

  /// Launches the dispatches within `access`, which must cover all(), and ends that.
  void launch(auto& access, cuda::Executor& executor, std::span<const Dispatch> dispatches) const {
    for (const auto& [id, buffer] : buffers)
      executor.bind(
          id, reinterpret_cast<std::uint64_t>(access.template span<std::byte>(*buffer).data()));
    for (const auto& [id, image] : images) executor.bind(id, access.surface(*image));
    executor.launch(dispatches);
    access.end();
  }

  std::map<ResourceId, std::shared_ptr<Buffer>> buffers;
  std::map<ResourceId, std::shared_ptr<Image>> images;

 private:
  std::vector<tandem::ResourceRef> all_;
};

}  // namespace app
