// Vulkan only allocates. GL and CUDA both import its memory, and a pair of binary semaphores for
// each slot, so nothing is mapped per frame.

#include <tandem/gl_external.hpp>

#include "backends/cuda_backend.hpp"
#include "backends/exported_set.hpp"
#include "backends/registry.hpp"
#include "devices/gl/renderer.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

/// One copy of the shared resources.
struct Slot {
  Slot(const tandem::vulkan::Context& context, const RunSetup& setup,
       const ResourceLocations& locations, unsigned index)
      : shared(context, setup, locations, index, true), released(context), computed(context) {}

  ExportedSet shared;
  std::map<ResourceId, std::shared_ptr<tandem::gl::Import>> imports;
  std::vector<tandem::gl::ImportRef> listed;
  tandem::vulkan::Semaphore released;
  tandem::vulkan::Semaphore computed;
  tandem::gl::ImportedSemaphore released_in_gl{released};
  tandem::gl::ImportedSemaphore computed_in_gl{computed};
  /// OpenGL holds the slot, and has not released it to CUDA.
  bool held = true;
};

tandem::vulkan::ContextInfo vulkan_beside_gl(Devices& devices) {
  const std::optional<tandem::Uuid> uuid = devices.gl().uuid();
  if (!uuid) throw Unavailable("the OpenGL driver cannot import memory");
  return devices.vulkan(*uuid).context_info();
}

class GlCudaExt final : public CudaBackend {
 public:
  GlCudaExt(Devices& devices, const RunSetup& setup)
      : context_(setup.store->get<tandem::vulkan::Context>(ResourceStore::whole_plan, 0,
                                                           vulkan_beside_gl(devices))),
        locations_(setup.plan, MemorySide::cuda, setup.options.frames_in_flight),
        slots_(make_slots(setup)),
        renderer_(devices.gl(), setup, locations_,
                  std::bind_front(&GlCudaExt::import, this, std::ref(*setup.store))),
        executor_(context_->cuda_device().ordinal, setup, renderer_) {
    for (unsigned index = 0; Slot& slot : slots_) {
      for (const ResourceId id : locations_.shared())
        slot.listed.emplace_back(
            *(slot.imports[id] = setup.store->find<tandem::gl::Import>(id, index)));
      ++index;
    }
  }

  ~GlCudaExt() override { executor_.drain(); }

  void run(const Frame& frame) override {
    renderer_.begin_frame(frame);
    release_held();

    Slot& slot = slots_[renderer_.slot()];
    tandem::vulkan::Access access(executor_.stream(), slot.shared.all(),
                                  {.wait = slot.released, .signal = slot.computed});
    slot.shared.launch(access, executor_, frame.dispatches);

    slot.computed_in_gl.wait(slot.listed);
    slot.held = true;
    renderer_.end_frame(frame);
  }

  Graphics graphics() override { return &renderer_; }

 private:
  cuda::Executor& executor() override { return executor_; }

  /// GL keeps a frame's slot until the next frame, so that it can be shown or read.
  void release_held() {
    for (Slot& slot : slots_) {
      if (std::exchange(slot.held, false)) slot.released_in_gl.signal(slot.listed);
    }
  }

  [[nodiscard]] std::deque<Slot> make_slots(const RunSetup& setup) const {
    std::deque<Slot> slots;
    for (unsigned index = 0; index < locations_.slots(); ++index)
      slots.emplace_back(*context_, setup, locations_, index);
    return slots;
  }

  void import(ResourceStore& store, ResourceId id, unsigned index, GLuint name) {
    using tandem::gl::Import;
    const ExportedSet& shared = slots_[index].shared;
    slots_[index].imports[id] = shared.buffers.contains(id)
                                    ? store.get<Import>(id, index, *shared.buffers.at(id), name)
                                    : store.get<Import>(id, index, *shared.images.at(id), name);
  }

  std::shared_ptr<tandem::vulkan::Context> context_;
  ResourceLocations locations_;
  std::deque<Slot> slots_;
  gl::Renderer renderer_;
  cuda::Executor executor_;
};

DeviceTraits open_gl_cuda_ext(Devices& devices) {
  tandem::cuda_devices();  // This throws first, since no CUDA driver is the clearer reason.
  const tandem::vulkan::Context context(vulkan_beside_gl(devices));
  tandem::gl::require_import_support(context);
  return cuda::traits_of(context.cuda_device().ordinal, devices.gl().traits());
}

}  // namespace

BackendInfo gl_cuda_ext_backend() {
  return {.name = "gl-cuda-ext",
          .summary = "OpenGL draws, CUDA computes; both import Vulkan's memory and semaphores",
          .draws = Api::gl,
          .cuda = true,
          .imports = true,
          .open = open_gl_cuda_ext,
          .construct = construct<GlCudaExt>};
}

}  // namespace app
