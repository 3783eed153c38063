#include <algorithm>

#include "core/elements.hpp"
#include "core/resource_state.hpp"

namespace tandem {

using detail::fail;

namespace {

detail::ResourceState& with_part(detail::ResourceState& image, const Part& part) {
  if (part.level >= image.levels) {
    fail(ErrorCode::invalid_argument, "the image has no mip level {}: its last is {}", part.level,
         image.levels - 1);
  }
  if (image.separate_faces && part.face.value_or(6) >= 6) {
    fail(
        ErrorCode::invalid_argument,
        "CUDA addresses an OpenGL cube face by face: ask for {{level, face}}, with a face below 6");
  }
  if (!image.separate_faces && part.face) {
    fail(ErrorCode::invalid_argument,
         "only a cube registered from OpenGL has separate faces: ask for the whole level");
  }
  return image;
}

int device_of(cudaStream_t stream) {
  // A graph would replay this Access's pointers and semaphore values after they have expired.
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(stream, &capture));
  if (capture != cudaStreamCaptureStatusNone) {
    fail(ErrorCode::invalid_argument,
         "an Access cannot be captured into a graph: launch the graph inside an Access");
  }
  int device = 0;
  check(cudaStreamGetDevice(stream, &device));
  return device;
}

}  // namespace

const std::shared_ptr<detail::ResourceState>& detail::state_of(const SharedResource& resource) {
  if (!resource.state_)
    fail(ErrorCode::invalid_argument, "the resource was moved from: use its new owner");
  return resource.state_;
}

Access::Access(cudaStream_t stream, std::span<const ResourceRef> resources) : stream_(stream) {
  const int device = device_of(stream);
  try {
    for (const SharedResource& resource : resources) hold(resource, device);
  } catch (...) {
    let_go();
    throw;
  }
}

Access::~Access() { let_go(); }

void Access::hold(const SharedResource& resource, int stream_device) {
  const auto& state = detail::state_of(resource);
  if (state->holder == this)
    fail(ErrorCode::already_accessed, "a resource is listed twice in one Access: list it once");
  if (state->holder != nullptr)
    fail(ErrorCode::already_accessed, "a resource is already in an Access: end that one first");
  if (state->cuda_ordinal != stream_device) {
    fail(ErrorCode::device_mismatch,
         "the resource is on CUDA device {0} and the stream on device {1}: call cudaSetDevice({0}) "
         "before creating the stream",
         state->cuda_ordinal, stream_device);
  }
  state->holder = this;
  state->next_held = std::exchange(first_, state);
}

void Access::let_go() noexcept {
  while (first_) {
    first_->holder = nullptr;
    first_ = std::exchange(first_->next_held, nullptr);
  }
}

detail::ResourceState& Access::find(const SharedResource& resource) const {
  detail::ResourceState& state = *detail::state_of(resource);
  if (state.holder != this) {
    fail(ErrorCode::not_accessed,
         "the resource is not in this Access, or the Access has ended: list it at creation");
  }
  return state;
}

std::span<std::byte> Access::bytes(const SharedBuffer& buffer,
                                   const detail::Element& element) const {
  detail::ResourceState& state = find(buffer);
  detail::require_usage(state.usage, element);
  const std::span<std::byte> memory = state.memory();
  detail::require_whole_elements(memory, element);
  return memory;
}

cudaArray_t Access::array(const SharedImage& image, const Part& part) const {
  return with_part(find(image), part).array(part);
}

cudaSurfaceObject_t Access::surface(const SharedImage& image, const Part& part) const {
  return with_part(find(image), part).surface(part, stream_);
}

Level Access::layout(const SharedImage& image, const Part& part) const {
  cudaChannelFormatDesc channels{};
  cudaExtent extent{};
  unsigned flags = 0;
  check(cudaArrayGetInfo(&channels, &extent, &flags, array(image, part)));
  const auto side = [](std::size_t texels) { return std::max(static_cast<int>(texels), 1); };
  return {channels, side(extent.width), side(extent.height), side(extent.depth)};
}

Level Access::typed_level(const SharedImage& image, const Part& part,
                          const detail::Element& element) const {
  detail::require_usage(find(image).usage, element);
  const Level found = layout(image, part);
  detail::require_texel_type(found, element);
  return found;
}

cudaTextureObject_t Access::typed_texture(const SharedImage& image, const Sampling& sampling,
                                          const std::optional<Part>& only,
                                          const detail::Element& element) const {
  detail::ResourceState& state = find(image);
  detail::require_usage(state.usage, element);
  const Level first = layout(image, only.value_or(Part{}));
  return state.texture({sampling, detail::read_mode_for(first, element, sampling), only}, stream_);
}

}  // namespace tandem
