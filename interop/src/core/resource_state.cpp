#include "core/resource_state.hpp"

#include <algorithm>

#include "core/device_scope.hpp"

namespace tandem::detail {
namespace {

cudaResourceDesc describe(cudaArray_t array) {
  cudaResourceDesc description{};
  description.resType = cudaResourceTypeArray;
  description.res.array.array = array;
  return description;
}

cudaResourceDesc describe(cudaMipmappedArray_t mipmaps) {
  cudaResourceDesc description{};
  description.resType = cudaResourceTypeMipmappedArray;
  description.res.mipmap.mipmap = mipmaps;
  return description;
}

/// Kernels of earlier Accesses may still use the view. The map put `stream` behind them.
template <class Handle>
void retire(Handle& view, cudaStream_t stream) {
  if (view.get() != 0) check(cudaStreamSynchronize(stream));
  view.reset();
}

}  // namespace

cudaSurfaceObject_t ResourceState::surface(const Part& part, cudaStream_t stream) {
  surfaces_.resize(separate_faces ? 6 * std::size_t{levels} : levels);
  SurfaceView& view = surfaces_[part.face.value_or(0) * levels + part.level];
  cudaArray_t current = array(part);
  if (current != view.array) {
    const DeviceScope scope(cuda_ordinal);
    retire(view.object, stream);
    const cudaResourceDesc description = describe(current);
    check(cudaCreateSurfaceObject(view.object.put(), &description));
    view.array = current;
  }
  return view.object.get();
}

cudaTextureObject_t ResourceState::texture(const TextureKind& kind, cudaStream_t stream) {
  const auto& [sampling, mode, only] = kind;
  const auto found = std::ranges::find(textures_, kind, &TextureView::kind);
  TextureView& view = found != textures_.end() ? *found : textures_.emplace_back(kind);
  const bool several = levels > 1 && !only;
  const cudaResourceDesc resource =
      several ? describe(mipmaps()) : describe(array(only.value_or(Part{})));
  const void* current =
      several ? static_cast<const void*>(resource.res.mipmap.mipmap) : resource.res.array.array;
  if (current != view.image) {
    const DeviceScope scope(cuda_ordinal);
    retire(view.object, stream);
    cudaTextureDesc description{};
    std::ranges::fill(description.addressMode, sampling.address);
    description.filterMode = description.mipmapFilterMode = sampling.filter;
    description.readMode = mode;
    description.sRGB = srgb && mode == cudaReadModeNormalizedFloat ? 1 : 0;
    description.normalizedCoords = 1;
    description.maxMipmapLevelClamp = several ? static_cast<float>(levels - 1) : 0;
    check(cudaCreateTextureObject(view.object.put(), &resource, &description, nullptr));
    view.image = current;
  }
  return view.object.get();
}

void ResourceState::drop_views() noexcept {
  surfaces_.clear();
  textures_.clear();
}

}  // namespace tandem::detail
