// Vulkan exports the memory and CUDA imports it. Two timeline semaphores count the frames that
// each side has handed to the other.

#include <tandem/vulkan.hpp>

#include "backends/cuda/executor.hpp"
#include "backends/routes/routes.hpp"
#include "backends/vulkan/stage.hpp"

namespace app {
namespace {

using SharedSet = cuda::SharedSet<tandem::vulkan::Buffer, tandem::vulkan::Image>;

class VkCuda final : public Backend {
 public:
  VkCuda(vulkan::Device& device, const Plan& plan, const RunOptions& options, unsigned slots)
      : context_(device.context_info()),
        released_(context_),
        computed_(context_),
        slots_(slots),
        stage_(device, plan, Placement(plan, Memory::cuda, slots), options,
               [this](ResourceId id, unsigned slot) { return lender(id, slots_[slot]); }),
        executor_(context_.cuda_device().ordinal, stage_) {}

  ~VkCuda() override { executor_.drain(); }

  void run(const Frame& frame) override {
    vulkan::Queue& queue = stage_.device().queue();
    const unsigned slots = stage_.placement().slots();
    const unsigned shown = stage_.slot();
    ++frames_;

    // Vulkan keeps a frame's slot until the next frame, so that it can be shown or read.
    stage_.begin_frame(frame);
    for (unsigned slot = 0; slot < slots; ++slot) {
      if (slot == shown || frames_ == 1)
        context_.record_release(*queue.commands(), queue.family(), slots_[slot].all());
    }
    queue.submit({}, {released_.handle(), frames_});

    const SharedSet& shared = slots_[stage_.slot()];
    const std::uint64_t slot_released = std::max<std::uint64_t>(frames_, slots) - slots + 1;
    tandem::vulkan::Access access(
        executor_.stream(), shared.all(),
        {.wait = {released_, slot_released}, .signal = {computed_, frames_}});
    shared.bind(access, executor_);
    executor_.launch(frame.dispatches);
    access.end();

    context_.record_acquire(*queue.commands(), queue.family(), shared.all());
    stage_.end_frame(frame, {computed_.handle(), frames_});
  }

  Stage& stage() override { return stage_; }

 private:
  cuda::Executor* executor() override { return &executor_; }

  vulkan::Storage::Lender lender(ResourceId id, SharedSet& set) {
    return {.buffer =
                [this, id, &set](const VkBufferCreateInfo& info) {
                  return set
                      .add_buffer(id, context_, tandem::vulkan::BufferInfo{info.size, info.usage})
                      .handle();
                },
            .image =
                [this, id, &set](const VkImageCreateInfo& info) {
                  return set
                      .add_image(id, context_,
                                 tandem::vulkan::ImageInfo{info.format, info.extent, info.usage})
                      .handle();
                }};
  }

  tandem::vulkan::Context context_;
  tandem::vulkan::Timeline released_;
  tandem::vulkan::Timeline computed_;
  std::vector<SharedSet> slots_;
  vulkan::Stage stage_;
  cuda::Executor executor_;
  std::uint64_t frames_ = 0;
};

DeviceTraits open(Devices& devices) {
  const vulkan::Device& device = devices.vulkan_with_cuda();
  const tandem::vulkan::Context context(device.context_info());
  const tandem::vulkan::Timeline proof(context);
  return cuda::traits_of(context.cuda_device().ordinal, device.traits());
}

}  // namespace

Route vk_cuda_route() {
  return {.name = "vk-cuda",
          .summary = "Vulkan draws, CUDA computes; exported memory and timeline semaphores",
          .draws = Api::vulkan,
          .cuda = true,
          .open = open,
          .create = [](Devices& devices, const Plan& plan,
                       const RunOptions& options) -> std::unique_ptr<Backend> {
            return std::make_unique<VkCuda>(devices.vulkan_with_cuda(), plan, options,
                                            options.frames_in_flight);
          }};
}

Route vk_cuda_one_slot_route() {
  Route route = vk_cuda_route();
  route.name = "Vulkan, one slot";
  route.create = [](Devices& devices, const Plan& plan,
                    const RunOptions& options) -> std::unique_ptr<Backend> {
    return std::make_unique<VkCuda>(devices.vulkan_with_cuda(), plan, options, 1);
  };
  return route;
}

}  // namespace app
