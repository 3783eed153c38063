#include <cuda_gl_interop.h>
#include <tandem/gl.hpp>

#include <format>

#include "core/resource_state.hpp"

namespace tandem::gl {
namespace {

class Registration final : public detail::ResourceState {
 public:
  ~Registration() override { drop_views(); }

  std::span<std::byte> memory() override {
    void* pointer = nullptr;
    std::size_t size = 0;
    check(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource.get()));
    return {static_cast<std::byte*>(pointer), size};
  }

  cudaArray_t array() override {
    cudaArray_t mapped = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&mapped, resource.get(), 0, 0));
    return mapped;
  }

  CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource;
};

unsigned register_flags(Usage usage) {
  switch (usage) {
    case Usage::read_only: return cudaGraphicsRegisterFlagsReadOnly;
    case Usage::write_discard: return cudaGraphicsRegisterFlagsWriteDiscard;
    case Usage::read_write: break;
  }
  return cudaGraphicsRegisterFlagsNone;
}

std::shared_ptr<Registration> register_buffer(unsigned name, Usage usage) {
  auto state = std::make_shared<Registration>();
  check(cudaGraphicsGLRegisterBuffer(state->resource.put(), name, register_flags(usage)));
  return state;
}

std::shared_ptr<Registration> register_image(unsigned name, unsigned target, Usage usage) {
  auto state = std::make_shared<Registration>();
  check(cudaGraphicsGLRegisterImage(
      state->resource.put(), name, target,
      register_flags(usage) | cudaGraphicsRegisterFlagsSurfaceLoadStore));
  return state;
}

}  // namespace

CudaDevice cuda_device() {
  const std::vector<CudaDevice> devices = cuda_devices();
  unsigned count = 0;
  int ordinal = 0;
  const cudaError_t status = cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll);
  if (status != cudaSuccess || count == 0) {
    discard(status);
    throw Error(
        ErrorCode::device_mismatch,
        std::format("the current OpenGL context is not on a CUDA device ({}): create it on {}",
                    cudaGetErrorName(status), devices.front().name),
        status);
  }
  return devices.at(static_cast<std::size_t>(ordinal));
}

Buffer::Buffer(unsigned name, Usage usage) : SharedBuffer(register_buffer(name, usage)) {}

Image::Image(unsigned name, unsigned target, Usage usage)
    : SharedImage(register_image(name, target, usage)) {}

Access::Access(cudaStream_t stream, std::span<const ResourceRef> resources)
    : tandem::Access(stream, resources) {
  for (const auto& state : held()) {
    mapped_.push_back(dynamic_cast<Registration&>(*state).resource.get());
  }
  if (mapped_.empty()) return;
  check(cudaGraphicsMapResources(static_cast<int>(mapped_.size()), mapped_.data(), stream));
}

Access::~Access() { discard(unmap()); }

void Access::end() { check(unmap()); }

cudaError_t Access::unmap() noexcept {
  if (mapped_.empty()) return cudaSuccess;
  const cudaError_t status =
      cudaGraphicsUnmapResources(static_cast<int>(mapped_.size()), mapped_.data(), stream());
  mapped_.clear();
  let_go();
  return status;
}

}  // namespace tandem::gl
