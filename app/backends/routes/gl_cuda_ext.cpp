// Vulkan only allocates. GL and CUDA both import its memory, and a pair of binary semaphores for
// each slot, so nothing is mapped per frame.

#include <tandem/gl_external.hpp>

#include "backends/cuda/executor.hpp"
#include "backends/gl/stage.hpp"
#include "backends/routes/routes.hpp"
#include "backends/vulkan/device.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

/// One copy of the shared resources.
struct Slot {
  explicit Slot(const tandem::vulkan::Context& context) : released(context), computed(context) {}

  cuda::SharedSet<tandem::vulkan::Buffer, tandem::vulkan::Image> shared;
  std::deque<tandem::gl::Import> imports;
  std::vector<tandem::gl::ImportRef> listed;
  tandem::vulkan::Semaphore released;
  tandem::vulkan::Semaphore computed;
  tandem::gl::ImportedSemaphore released_in_gl{released};
  tandem::gl::ImportedSemaphore computed_in_gl{computed};
  /// By GL, rather than released to CUDA.
  bool held = true;
};

tandem::vulkan::Context context_beside_gl(Devices& devices) {
  const std::optional<tandem::Uuid> uuid = devices.gl().uuid();
  if (!uuid) throw Unavailable("the OpenGL driver cannot import memory");
  return tandem::vulkan::Context(devices.vulkan(*uuid).context_info());
}

class GlCudaExt final : public Backend {
 public:
  GlCudaExt(Devices& devices, const Plan& plan, const RunOptions& options)
      : context_(context_beside_gl(devices)),
        stage_(devices.gl(), plan, Placement(plan, Memory::cuda, options.frames_in_flight), options,
               [&](ResourceId id, unsigned slot, GLuint name) {
                 share(plan.resources[id], id, slot_at(slot), name);
               }),
        executor_(context_.cuda_device().ordinal, stage_) {}

  ~GlCudaExt() override { executor_.drain(); }

  void run(const Frame& frame) override {
    stage_.begin_frame(frame);
    release_held();

    Slot& slot = slot_at(stage_.slot());
    tandem::vulkan::Access access(executor_.stream(), slot.shared.all(),
                                  {.wait = slot.released, .signal = slot.computed});
    slot.shared.bind(access, executor_);
    executor_.launch(frame.dispatches);
    access.end();

    slot.computed_in_gl.wait(slot.listed);
    slot.held = true;
    stage_.end_frame(frame);
  }

  Stage& stage() override { return stage_; }

 private:
  cuda::Executor* executor() override { return &executor_; }

  /// GL keeps a frame's slot until the next frame, so that it can be shown or read.
  void release_held() {
    for (unsigned index = 0; index < stage_.placement().slots(); ++index) {
      Slot& slot = slot_at(index);
      if (std::exchange(slot.held, false)) slot.released_in_gl.signal(slot.listed);
    }
  }

  Slot& slot_at(unsigned index) { return slots_.try_emplace(index, context_).first->second; }

  void share(const Resource& resource, ResourceId id, Slot& slot, GLuint name) {
    if (resource.kind == Kind::buffer) {
      const tandem::vulkan::BufferInfo info{resource.bytes(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
      slot.imports.emplace_back(slot.shared.add_buffer(id, context_, info), name);
    } else {
      const tandem::vulkan::ImageInfo info{
          .format = static_cast<VkFormat>(vulkan::pixel_format(resource.format)),
          .extent = {resource.extent().width, resource.extent().height, 1},
          .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
          .for_opengl = true};
      slot.imports.emplace_back(slot.shared.add_image(id, context_, info), name);
    }
    slot.listed.emplace_back(slot.imports.back());
  }

  tandem::vulkan::Context context_;
  std::map<unsigned, Slot> slots_;
  gl::Stage stage_;
  cuda::Executor executor_;
};

DeviceTraits open(Devices& devices) {
  tandem::cuda_devices();  // a missing CUDA driver is the more useful reason
  const tandem::vulkan::Context context = context_beside_gl(devices);
  tandem::gl::require_import_support(context);
  return cuda::traits_of(context.cuda_device().ordinal, devices.gl().traits());
}

}  // namespace

Route gl_cuda_ext_route() {
  return {.name = "gl-cuda-ext",
          .summary = "OpenGL draws, CUDA computes; both import Vulkan's memory and semaphores",
          .draws = Api::gl,
          .cuda = true,
          .imports = true,
          .open = open,
          .create = [](Devices& devices, const Plan& plan,
                       const RunOptions& options) -> std::unique_ptr<Backend> {
            return std::make_unique<GlCudaExt>(devices, plan, options);
          }};
}

}  // namespace app
