#pragma once

#include "devices/renderer.hpp"
#include "devices/vulkan/storage.hpp"

namespace app::vulkan {

/// Clamps to the edge.
vk::raii::Sampler linear_sampler(const vk::raii::Device& device);

class Renderer final : public app::Renderer {
 public:
  /// Supplies the memory of each copy of each shared resource.
  using Sharing = std::function<Storage::Borrowed(ResourceId, unsigned slot)>;

  Renderer(Device& device, const RunSetup& setup, ResourceLocations locations,
           const Sharing& sharing = {});
  ~Renderer() override { device_.queue().drain(); }

  /// Records the frame's first draws. The backend's compute work goes between these two calls.
  void begin_frame(const Frame& frame);
  void end_frame(const Frame& frame) {
    record_last_draws(frame);
    submit_frame({}, {});
  }

  /// The two halves of end_frame, for a backend that records more between them.
  void record_last_draws(const Frame& frame);
  void submit_frame(Signal wait, Signal signal);

  /// `report` is where a checked kernel writes its BoundsViolation.
  void dispatch(const Pipeline& pipeline, const Dispatch& dispatch,
                const vk::DescriptorBufferInfo& report);
  /// For a kernel that is not a compute shader, so that no pipeline renderer is known to hold it.
  void launch(const Dispatch& dispatch, const std::function<void(VkCommandBuffer)>& record_launch);

  void read(ResourceId id, const Sink& sink) override { storage(id).read(sink); }
  void write(ResourceId id, std::span<const std::byte> bytes) override { storage(id).write(bytes); }
  void fill(ResourceId id, const ExternalMemory& source) override { storage(id).fill(source); }
  void finish() override;
  [[nodiscard]] const DeviceTraits& traits() const override { return device_.traits(); }

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Storage& storage(ResourceId id) const { return *storage_[id][copy_of(id)]; }

 private:
  [[nodiscard]] const vk::raii::CommandBuffer& commands() const {
    return device_.queue().commands();
  }
  void bind(const Pipeline& pipeline, std::span<const ResourceUse> uses,
            const ArgumentWords& arguments, const vk::DescriptorBufferInfo& report = {});
  void draw(std::span<const Draw> draws);
  void submit(const Draw& draw, const Drawing& drawing);
  void record(Barrier barrier);
  void begin_kernel(const Dispatch& dispatch);
  void write_timestamp(Timestamp mark) override;
  void retire(unsigned index) override;

  Device& device_;
  std::vector<std::vector<std::shared_ptr<Storage>>> storage_;
  std::vector<SharedPipeline> pipelines_;
  vk::raii::Sampler sampler_;
  vk::raii::QueryPool marks_;
  double nanoseconds_per_tick_;
  bool opaque_passes_ = false;
  /// The last submission of each frame in flight, or 0.
  std::vector<std::uint64_t> in_flight_;
};

}  // namespace app::vulkan
