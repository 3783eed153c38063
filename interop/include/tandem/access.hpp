#pragma once

#include <tandem/error.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace tandem {

class SharedResource;

namespace detail {
class ResourceState;
const std::shared_ptr<ResourceState>& state_of(const SharedResource& resource);
}  // namespace detail

/// Memory that a graphics API and CUDA both use. Move-only. It gives out no CUDA pointer itself:
/// those come from an Access, so they exist only while CUDA may use them.
class SharedResource {
 public:
  SharedResource(SharedResource&&) noexcept = default;
  SharedResource& operator=(SharedResource&&) noexcept = default;

 protected:
  explicit SharedResource(std::shared_ptr<detail::ResourceState> state)
      : state_(std::move(state)) {}
  ~SharedResource() = default;

 private:
  friend const std::shared_ptr<detail::ResourceState>& detail::state_of(const SharedResource&);
  std::shared_ptr<detail::ResourceState> state_;
};

class SharedBuffer : public SharedResource {
 protected:
  using SharedResource::SharedResource;
};

class SharedImage : public SharedResource {
 protected:
  using SharedResource::SharedResource;
};

using ResourceRef = std::reference_wrapper<const SharedResource>;

/// CUDA's turn with a batch of resources, on one stream. Create a gl::Access or a vulkan::Access.
/// Whatever it returns is valid for work queued on that stream before the Access ends.
class Access {
 public:
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;

  /// The buffer as elements of T, in device memory.
  template <class T>
  [[nodiscard]] std::span<T> span(const SharedBuffer& buffer) const {
    const std::span<std::byte> memory = bytes(buffer, sizeof(T));
    return {reinterpret_cast<T*>(memory.data()), memory.size() / sizeof(T)};
  }

  [[nodiscard]] cudaArray_t array(const SharedImage& image) const;
  [[nodiscard]] cudaSurfaceObject_t surface(const SharedImage& image) const;
  [[nodiscard]] cudaStream_t stream() const noexcept { return stream_; }

 protected:
  Access(cudaStream_t stream, std::span<const ResourceRef> resources);
  ~Access();

  [[nodiscard]] std::span<const std::shared_ptr<detail::ResourceState>> held() const {
    return held_;
  }
  void let_go() noexcept;

 private:
  [[nodiscard]] detail::ResourceState& find(const SharedResource& resource) const;
  [[nodiscard]] std::span<std::byte> bytes(const SharedBuffer& buffer,
                                           std::size_t element_size) const;

  cudaStream_t stream_;
  std::vector<std::shared_ptr<detail::ResourceState>> held_;
};

}  // namespace tandem
