// Vulkan exports the memory and CUDA imports it. Two timeline semaphores count the frames that
// each side has handed to the other.

#include <tandem/vulkan.hpp>

#include <algorithm>

#include "backends/cuda/executor.hpp"
#include "backends/routes/routes.hpp"
#include "backends/vulkan/stage.hpp"

namespace app {
namespace {

using SharedSet = cuda::SharedSet<tandem::vulkan::Buffer, tandem::vulkan::Image>;

struct Slot {
  SharedSet shared;
  /// By Vulkan, rather than released to CUDA.
  bool held = true;
  std::uint64_t released_at = 0;
};

class VkCuda final : public Backend {
 public:
  VkCuda(vulkan::Device& device, const Plan& plan, const RunOptions& options,
         const Placement& placement)
      : context_(device.context_info()),
        released_(context_),
        computed_(context_),
        slots_(placement.slots()),
        stage_(device, plan, placement, options,
               [this](ResourceId id, unsigned slot) { return lender(id, slots_[slot].shared); }),
        executor_(context_.cuda_device().ordinal, stage_) {}

  ~VkCuda() override { executor_.drain(); }

  void run(const Frame& frame) override {
    vulkan::Queue& queue = stage_.device().queue();
    if (!frame.before.empty()) record_acquire();
    stage_.begin_frame(frame);
    if (std::ranges::any_of(slots_, &Slot::held)) queue.submit({}, release_held());

    Slot& slot = slots_[stage_.slot()];
    ++frames_;
    tandem::vulkan::Access access(
        executor_.stream(), slot.shared.all(),
        {.wait = {released_, slot.released_at}, .signal = {computed_, frames_}});
    slot.shared.bind(access, executor_);
    executor_.launch(frame.dispatches);
    access.end();

    record_acquire();
    stage_.record_last_draws(frame);
    // Where frames start with CUDA, releasing now saves the next one a submission. A timed frame
    // needs that submission, for the timestamp before the hand-over.
    const bool release_now = frame.before.empty() && !stage_.options().timed;
    stage_.submit_frame({computed_.handle(), frames_},
                        release_now ? release_held() : vulkan::Signal{});
  }

  /// Submits at once: Queue::drain() would drop a barrier that was only recorded.
  void take_back() override {
    if (record_acquire()) stage_.device().queue().submit();
  }

  Stage& stage() override { return stage_; }

 private:
  cuda::Executor* executor() override { return &executor_; }

  /// Of the latest frame's slot. Returns false if Vulkan holds that already.
  bool record_acquire() {
    Slot& slot = slots_[stage_.slot()];
    if (std::exchange(slot.held, true)) return false;
    vulkan::Queue& queue = stage_.device().queue();
    context_.record_acquire(*queue.commands(), queue.family(), slot.shared.all());
    return true;
  }

  /// Records the release of every slot that Vulkan holds. The submission must signal the result.
  vulkan::Signal release_held() {
    vulkan::Queue& queue = stage_.device().queue();
    ++releases_;
    for (Slot& slot : slots_) {
      if (!std::exchange(slot.held, false)) continue;
      context_.record_release(*queue.commands(), queue.family(), slot.shared.all());
      slot.released_at = releases_;
    }
    return {released_.handle(), releases_};
  }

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
  std::vector<Slot> slots_;
  vulkan::Stage stage_;
  cuda::Executor executor_;
  std::uint64_t frames_ = 0;
  std::uint64_t releases_ = 0;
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
            return std::make_unique<VkCuda>(
                devices.vulkan_with_cuda(), plan, options,
                Placement(plan, Memory::cuda, options.frames_in_flight));
          }};
}

Route vk_cuda_one_slot_route() {
  Route route = vk_cuda_route();
  route.name = "Vulkan, one slot";
  route.create = [](Devices& devices, const Plan& plan,
                    const RunOptions& options) -> std::unique_ptr<Backend> {
    return std::make_unique<VkCuda>(devices.vulkan_with_cuda(), plan, options,
                                    Placement(plan, Memory::cuda));
  };
  return route;
}

}  // namespace app
