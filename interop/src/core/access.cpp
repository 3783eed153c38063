#include <algorithm>
#include <format>

#include "core/resource_state.hpp"

namespace tandem {

const std::shared_ptr<detail::ResourceState>& detail::state_of(const SharedResource& resource) {
  return resource.state_;
}

cudaSurfaceObject_t detail::ResourceState::surface() {
  cudaArray_t current = array();
  if (current != viewed_) {
    // Kernels from the previous Access may still be using the old surface.
    if (viewed_ != nullptr) check(cudaDeviceSynchronize());
    const cudaResourceDesc description{.resType = cudaResourceTypeArray,
                                       .res = {.array = {current}}};
    check(cudaCreateSurfaceObject(surface_.put(), &description));
    viewed_ = current;
  }
  return surface_.get();
}

Access::Access(cudaStream_t stream, std::span<const ResourceRef> resources) : stream_(stream) {
  held_.reserve(resources.size());
  for (const SharedResource& resource : resources) {
    const auto& state = detail::state_of(resource);
    if (state->accessed) {
      let_go();
      throw Error(ErrorCode::already_accessed,
                  "a resource is listed twice or is already in an Access: end that one first");
    }
    state->accessed = true;
    held_.push_back(state);
  }
}

Access::~Access() { let_go(); }

void Access::let_go() noexcept {
  for (const auto& state : held_) state->accessed = false;
  held_.clear();
}

detail::ResourceState& Access::find(const SharedResource& resource) const {
  const auto found = std::ranges::find(held_, detail::state_of(resource));
  if (found == held_.end()) {
    throw Error(ErrorCode::not_accessed,
                "the resource is not in this Access, or the Access has ended: list it at creation");
  }
  return **found;
}

std::span<std::byte> Access::bytes(const SharedBuffer& buffer, std::size_t element_size) const {
  const std::span<std::byte> memory = find(buffer).memory();
  if (memory.size() % element_size != 0) {
    throw Error(ErrorCode::wrong_element_type,
                std::format("a buffer of {} bytes does not hold whole elements of {} bytes",
                            memory.size(), element_size));
  }
  return memory;
}

cudaArray_t Access::array(const SharedImage& image) const { return find(image).array(); }

cudaSurfaceObject_t Access::surface(const SharedImage& image) const {
  return find(image).surface();
}

}  // namespace tandem
