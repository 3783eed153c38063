#pragma once

#include <tandem/error.hpp>
#include <tandem/views.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace tandem {

/// What CUDA does with a resource.
enum class Usage {
  read_write,
  read_only,
  write_discard,  ///< Overwrites all of it and reads none of it.
};

class SharedResource;

namespace detail {
class ResourceState;
/// Throws if the resource was moved from.
const std::shared_ptr<ResourceState>& state_of(const SharedResource& resource);
}  // namespace detail

/// Memory that a graphics API and CUDA both use. Move-only. It gives out no CUDA pointer itself:
/// those come from an Access, so they exist only while CUDA may use them. Destroying it waits for
/// CUDA's queued work; inside an Access, that is put off until the Access ends.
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
/// Whatever it returns is valid for work queued on that stream before the Access ends. A resource
/// is used by one thread at a time.
class Access {
 public:
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;

  /// The buffer as elements of T, in device memory. A read-only buffer needs a const T, and a
  /// write-discard one a mutable T. std::byte is exempt from all checks.
  template <class T>
  [[nodiscard]] std::span<T> span(const SharedBuffer& buffer) const {
    const std::span<std::byte> memory = bytes(buffer, detail::element_of<T>());
    return {reinterpret_cast<T*>(memory.data()), memory.size() / sizeof(T)};
  }

  /// T must have a texel's size, and be made of floats exactly if the image holds 32-bit floats.
  template <class T>
  [[nodiscard]] Surface<T> surface(const SharedImage& image, const Part& part = {}) const {
    const Level layout = typed_level(image, part, detail::element_of<T>());
    return {surface(image, part), layout.width, layout.height, layout.depth};
  }

  /// T must have the image's channel count. Floats fetch 8-bit and 16-bit integers normalised.
  /// It covers the whole image, or else `only` one part, as a cube registered from OpenGL needs.
  template <class T>
  [[nodiscard]] Texture<T> texture(const SharedImage& image, const Sampling& sampling = {},
                                   const std::optional<Part>& only = {}) const {
    return {typed_texture(image, sampling, only, detail::element_of<const T>())};
  }

  /// For code that learns the format at run time. These check no type.
  [[nodiscard]] cudaSurfaceObject_t surface(const SharedImage& image, const Part& part = {}) const;
  [[nodiscard]] cudaArray_t array(const SharedImage& image, const Part& part = {}) const;
  [[nodiscard]] Level layout(const SharedImage& image, const Part& part = {}) const;

  [[nodiscard]] cudaStream_t stream() const noexcept { return stream_; }

 protected:
  Access(cudaStream_t stream, std::span<const ResourceRef> resources);
  ~Access();

  /// The held resources are chained through their states, so holding them allocates nothing.
  [[nodiscard]] detail::ResourceState* first_held() const noexcept { return first_.get(); }
  void let_go() noexcept;

 private:
  void hold(const SharedResource& resource, int stream_device);
  [[nodiscard]] detail::ResourceState& find(const SharedResource& resource) const;
  [[nodiscard]] std::span<std::byte> bytes(const SharedBuffer& buffer,
                                           const detail::Element& element) const;
  [[nodiscard]] Level typed_level(const SharedImage& image, const Part& part,
                                  const detail::Element& element) const;
  [[nodiscard]] cudaTextureObject_t typed_texture(const SharedImage& image,
                                                  const Sampling& sampling,
                                                  const std::optional<Part>& only,
                                                  const detail::Element& element) const;

  cudaStream_t stream_;
  std::shared_ptr<detail::ResourceState> first_;
};

}  // namespace tandem
