#include <cuda_gl_interop.h>
#include <tandem/gl.hpp>

#include <array>
#include <list>
#include <mutex>

#include "core/device_scope.hpp"
#include "core/diagnosis/rules.hpp"
#include "core/resource_state.hpp"
#include "core/scratch.hpp"
#include "gl/functions.hpp"
#include "gl/storage.hpp"

namespace tandem::gl {
namespace {

using tandem::detail::check_cuda;
using tandem::detail::fail;
using tandem::detail::ResourceState;

/// Of the current context. Linked GPUs would each need a registration of their own.
int current_ordinal() {
  unsigned count = 0;
  std::array<int, 8> ordinals{};
  const cudaError_t status =
      cudaGLGetDevices(&count, ordinals.data(), ordinals.size(), cudaGLDeviceListAll);
  if (status == cudaSuccess && count == 1) return ordinals.front();
  discard(status);
  cuda_devices();  // having no device at all is the more useful reason
  diagnosis::GraphicsDevice context = diagnosis::describe_gl();
  if (status == cudaSuccess) context.gpus = std::max(context.gpus, count);
  diagnosis::detail::refuse_sharing(
      {.host = diagnosis::describe_host(), .cuda = diagnosis::describe_cuda(), .window = context},
      diagnosis::Ability::window_sharing, status);
}

unsigned register_flags(Usage usage) {
  switch (usage) {
    case Usage::read_only: return cudaGraphicsRegisterFlagsReadOnly;
    case Usage::write_discard: return cudaGraphicsRegisterFlagsWriteDiscard;
    case Usage::read_write: break;
  }
  return cudaGraphicsRegisterFlagsNone;
}

/// Keeps a GL object from being registered again while this lives. One with new storage counts as
/// another object, so that its new registration can be assigned over the old.
class Claim {
 public:
  Claim(const detail::Context& context, const detail::Object& object,
        const detail::Storage& storage) {
    const std::scoped_lock lock(all().mutex);
    for (const Entry& entry : all().entries) {
      if (entry.name != object.name || entry.storage != storage || !entry.context.is_current())
        continue;
      fail(ErrorCode::invalid_argument,
           "{} is already registered with CUDA: use the first gl::Buffer or gl::Image, or destroy "
           "it",
           object.label());
    }
    entry_ = all().entries.insert(all().entries.end(), {context, object.name, storage});
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() {
    const std::scoped_lock lock(all().mutex);
    all().entries.erase(entry_);
  }

 private:
  struct Entry {
    detail::Context context;
    unsigned name;
    detail::Storage storage;
  };
  struct All {
    std::mutex mutex;
    std::list<Entry> entries;
  };

  /// Never destroyed, since a program's own statics may hold registrations.
  static All& all() {
    static All& list = *new All;
    return list;
  }

  std::list<Entry>::iterator entry_;
};

class Registration final : public ResourceState {
 public:
  Registration(const detail::Object& object, Usage wanted, unsigned image_flags = 0)
      : object_(object), storage_(detail::inspect(context.functions(), object)) {
    detail::require_registrable(context.functions(), object, storage_);
    cuda_ordinal = current_ordinal();
    usage = wanted;
    // A whole level of a mapped cube has no depth, so surfaces miss faces and textures read 0.
    separate_faces = object.target == GL_TEXTURE_CUBE_MAP;
    levels = static_cast<unsigned>(storage_.levels);
    const tandem::detail::DeviceScope scope(cuda_ordinal);
    cudaGraphicsResource_t made = nullptr;
    check_cuda(object.target == GL_BUFFER
                   ? cudaGraphicsGLRegisterBuffer(&made, object.name, register_flags(usage))
                   : cudaGraphicsGLRegisterImage(&made, object.name, object.target,
                                                 register_flags(usage) | image_flags),
               "register " + object.label(),
               diagnosis::detail::call_refused(cudaErrorUnknown).remedy);
    *resource.put() = made;
  }

  ~Registration() override {
    const tandem::detail::DeviceScope scope(cuda_ordinal);
    discard(cudaDeviceSynchronize());
    drop_views();
    // Unregistering calls into GL, whose context may have been destroyed.
    if (!context.is_current()) {
      resource.release();
    } else if (cudaGraphicsResource_t handle = resource.get(); left_mapped) {
      discard(cudaGraphicsUnmapResources(1, &handle));
    }
    resource.reset();
  }

  std::span<std::byte> memory() override {
    void* pointer = nullptr;
    std::size_t size = 0;
    check(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource.get()));
    return {static_cast<std::byte*>(pointer), size};
  }

  cudaArray_t array(const Part& part) override {
    detail::require_reliable_level(object_, storage_, part.level);
    cudaArray_t mapped = nullptr;
    // An array texture's subresource would be a single layer.
    check(object_.target == GL_TEXTURE_2D_ARRAY
              ? cudaGetMipmappedArrayLevel(&mapped, mipmaps(), part.level)
              : cudaGraphicsSubResourceGetMappedArray(&mapped, resource.get(),
                                                      part.face.value_or(0), part.level));
    return mapped;
  }

  cudaMipmappedArray_t mipmaps() override {
    cudaMipmappedArray_t mapped = nullptr;
    check(cudaGraphicsResourceGetMappedMipmappedArray(&mapped, resource.get()));
    return mapped;
  }

  void prepare_to_map(cudaStream_t stream) {
    context.require_current();
    detail::require_unchanged(context.functions(), object_, storage_);
    if (!std::exchange(left_mapped, false)) return;
    cudaGraphicsResource_t handle = resource.get();
    check(cudaGraphicsUnmapResources(1, &handle, stream));
  }

  detail::Context context = detail::Context::current();
  CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource;
  /// Its last Access ended without the context.
  bool left_mapped = false;

 private:
  detail::Object object_;
  detail::Storage storage_;
  Claim claim_{context, object_, storage_};
};

unsigned image_flags(GLenum target, Gather gather) {
  if (gather == Gather::no) return cudaGraphicsRegisterFlagsSurfaceLoadStore;
  if (target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE && target != GL_RENDERBUFFER)
    fail(ErrorCode::invalid_argument, "CUDA gathers only from 2D images: pass Gather::no");
  return cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather;
}

GLenum image_target(GLenum target) {
  if (target == GL_BUFFER) fail(ErrorCode::invalid_argument, "a buffer needs a gl::Buffer");
  return target;
}

}  // namespace

CudaDevice cuda_device() {
  detail::Context::current();  // throws if there is none
  const int ordinal = current_ordinal();
  return cuda_devices().at(static_cast<std::size_t>(ordinal));
}

Buffer::Buffer(unsigned name, Usage usage)
    : SharedBuffer(std::make_shared<Registration>(detail::Object{name, GL_BUFFER}, usage)) {}

Image::Image(unsigned name, unsigned target, Usage usage, Gather gather)
    : SharedImage(std::make_shared<Registration>(detail::Object{name, image_target(target)}, usage,
                                                 image_flags(target, gather))) {}

Access::Access(cudaStream_t stream, std::span<const ResourceRef> resources)
    : tandem::Access(stream, resources) {
  if (resources.empty()) return;
  tandem::detail::Scratch<cudaGraphicsResource_t> batch;
  for (ResourceState* state = first_held(); state != nullptr; state = state->next_held.get()) {
    auto& registration = tandem::detail::state_as<Registration>(*state);
    registration.prepare_to_map(stream);
    batch.items.push_back(registration.resource.get());
  }
  // No barrier bit names CUDA as the consumer of a shader's writes.
  static_cast<Registration*>(first_held())
      ->context.functions()
      .glMemoryBarrier(GL_ALL_BARRIER_BITS);
  check_cuda(cudaGraphicsMapResources(static_cast<int>(batch.count()), batch.items.data(), stream),
             "map the resources",
             "if one was given new storage, register it again; if not, check the driver");
}

Access::~Access() { discard(unmap()); }

void Access::end() {
  if (first_held() == nullptr) return;
  static_cast<Registration*>(first_held())->context.require_current();
  check_cuda(unmap(), "unmap the resources", "keep GL away from them until the Access ends");
}

cudaError_t Access::unmap() noexcept {
  tandem::detail::Scratch<cudaGraphicsResource_t> batch;
  for (ResourceState* state = first_held(); state != nullptr; state = state->next_held.get()) {
    auto& registration = static_cast<Registration&>(*state);
    registration.left_mapped = !registration.context.is_current();
    if (!registration.left_mapped) batch.items.push_back(registration.resource.get());
  }
  const cudaError_t status = batch.items.empty()
                                 ? cudaSuccess
                                 : cudaGraphicsUnmapResources(static_cast<int>(batch.count()),
                                                              batch.items.data(), stream());
  let_go();
  return status;
}

}  // namespace tandem::gl
