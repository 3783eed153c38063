// Vulkan exports the memory and CUDA imports it. Two timeline semaphores count the frames that
// each side has handed to the other.

#include <tandem/vulkan.hpp>

#include <algorithm>

#include "backends/cuda_backend.hpp"
#include "backends/exported_set.hpp"
#include "backends/registry.hpp"
#include "devices/vulkan/renderer.hpp"

namespace app {
namespace {

struct Slot {
  ExportedSet shared;
  /// Vulkan holds the slot, and has not released it to CUDA.
  bool held = true;
  std::uint64_t released_at = 0;
};

class VkCuda : public CudaBackend {
 public:
  VkCuda(Devices& devices, const RunSetup& setup, bool with_ring = true)
      : context_(setup.store->get<tandem::vulkan::Context>(
            ResourceStore::whole_plan, 0, devices.vulkan_with_cuda().context_info())),
        released_(*context_),
        computed_(*context_),
        locations_(setup.plan, MemorySide::cuda, with_ring ? setup.options.frames_in_flight : 1),
        slots_(make_slots(setup)),
        renderer_(devices.vulkan_with_cuda(), setup, locations_,
                  std::bind_front(&VkCuda::lend, this)),
        executor_(context_->cuda_device().ordinal, setup, renderer_) {}

  ~VkCuda() override { executor_.drain(); }

  void run(const Frame& frame) override {
    vulkan::Queue& queue = renderer_.device().queue();
    if (!frame.before.empty()) record_acquire();
    renderer_.begin_frame(frame);
    if (std::ranges::any_of(slots_, &Slot::held)) queue.submit({}, release_held());

    Slot& slot = slots_[renderer_.slot()];
    ++frames_;
    tandem::vulkan::Access access(
        executor_.stream(), slot.shared.all(),
        {.wait = {released_, slot.released_at}, .signal = {computed_, frames_}});
    slot.shared.launch(access, executor_, frame.dispatches);

    record_acquire();
    renderer_.record_last_draws(frame);
    // Where frames start with CUDA, releasing now saves the next one a submission. A timed frame
    // needs that submission, for the timestamp before the hand-over.
    const bool release_now = frame.before.empty() && !renderer_.options().timed;
    renderer_.submit_frame({computed_.handle(), frames_},
                           release_now ? release_held() : vulkan::Signal{});
  }

  /// Submits at once: Queue::drain() would drop a barrier that was only recorded.
  void take_back() override {
    if (record_acquire()) renderer_.device().queue().submit();
  }

  Graphics graphics() override { return &renderer_; }

 private:
  cuda::Executor& executor() override { return executor_; }

  /// Records the acquisition of the latest frame's slot. Returns false if Vulkan holds that
  /// already.
  bool record_acquire() {
    Slot& slot = slots_[renderer_.slot()];
    if (std::exchange(slot.held, true)) return false;
    vulkan::Queue& queue = renderer_.device().queue();
    context_->record_acquire(*queue.commands(), queue.family(), slot.shared.all());
    return true;
  }

  /// Records the release of every slot that Vulkan holds. The submission must signal the result.
  vulkan::Signal release_held() {
    vulkan::Queue& queue = renderer_.device().queue();
    ++releases_;
    for (Slot& slot : slots_) {
      if (!std::exchange(slot.held, false)) continue;
      context_->record_release(*queue.commands(), queue.family(), slot.shared.all());
      slot.released_at = releases_;
    }
    return {released_.handle(), releases_};
  }

  [[nodiscard]] std::vector<Slot> make_slots(const RunSetup& setup) const {
    std::vector<Slot> slots;
    slots.reserve(locations_.slots());
    for (unsigned index = 0; index < locations_.slots(); ++index)
      slots.push_back({{*context_, setup, locations_, index, false}});
    return slots;
  }

  [[nodiscard]] vulkan::Storage::Borrowed lend(ResourceId id, unsigned slot) const {
    const ExportedSet& shared = slots_[slot].shared;
    if (shared.buffers.contains(id)) return {.buffer = shared.buffers.at(id)->handle()};
    return {.image = shared.images.at(id)->handle()};
  }

  std::shared_ptr<tandem::vulkan::Context> context_;
  tandem::vulkan::Timeline released_;
  tandem::vulkan::Timeline computed_;
  ResourceLocations locations_;
  std::vector<Slot> slots_;
  vulkan::Renderer renderer_;
  cuda::Executor executor_;
  std::uint64_t frames_ = 0;
  std::uint64_t releases_ = 0;
};

struct OneSlot final : VkCuda {
  OneSlot(Devices& devices, const RunSetup& setup) : VkCuda(devices, setup, false) {}
};

DeviceTraits open_vk_cuda(Devices& devices) {
  const vulkan::Device& device = devices.vulkan_with_cuda();
  const tandem::vulkan::Context context(device.context_info());
  const tandem::vulkan::Timeline proof(context);
  return cuda::traits_of(context.cuda_device().ordinal, device.traits());
}

}  // namespace

BackendInfo vk_cuda_backend() {
  return {.name = "vk-cuda",
          .summary = "Vulkan draws, CUDA computes; exported memory and timeline semaphores",
          .draws = Api::vulkan,
          .cuda = true,
          .open = open_vk_cuda,
          .construct = construct<VkCuda>};
}

BackendInfo vk_cuda_one_slot_backend() {
  return vk_cuda_backend().variant("Vulkan, one slot", construct<OneSlot>);
}

}  // namespace app
