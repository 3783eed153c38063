#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <optional>

#include "compile/compute_shader.hpp"
#include "support/parallel.hpp"
#include "support/recently_used.hpp"

namespace app::vulkan {

inline constexpr vk::Format depth_format = vk::Format::eD32Sfloat;

/// Bindings are push descriptors, and arguments push constants.
struct Pipeline {
  vk::PipelineBindPoint bind_point;
  vk::ShaderStageFlags stages;
  std::vector<vk::DescriptorType> descriptors;
  vk::raii::DescriptorSetLayout set_layout{nullptr};
  vk::raii::PipelineLayout layout{nullptr};
  vk::raii::Pipeline handle{nullptr};
};

using SharedPipeline = std::shared_ptr<const Pipeline>;

/// Builds each pipeline once while it is in use.
class Pipelines {
 public:
  Pipelines(const vk::raii::Device& device, const DeviceTraits& traits)
      : device_(device), traits_(traits) {}

  /// Returns a pipeline for each of the plan's kernels.
  std::vector<SharedPipeline> compute(const Plan& plan, Math math);
  SharedPipeline drawing(const Plan& plan, const Drawing& drawing, bool target_has_depth);

  /// Has other threads build what compute() will return. Tells whether they have finished.
  bool prepare(const Plan& plan, Math math);

  /// Needs VK_KHR_pipeline_executable_properties, and a driver that counts them.
  [[nodiscard]] std::optional<unsigned> registers(const Plan& plan, const Kernel& kernel,
                                                  Math math) const;

 private:
  using Descriptors = std::vector<vk::DescriptorType>;

  std::vector<std::shared_ptr<Job<Pipeline>>> start(const Plan& plan, Math math);
  [[nodiscard]] Pipeline build(const ComputeShader& shader, Descriptors descriptors,
                               vk::PipelineCreateFlags flags) const;
  [[nodiscard]] Pipeline lay_out(Descriptors descriptors, vk::PipelineBindPoint bind_point) const;

  const vk::raii::Device& device_;
  const DeviceTraits& traits_;
  RecentlyUsed<Pipeline> drawings_;
  RecentlyUsed<Job<Pipeline>> kernels_;
};

}  // namespace app::vulkan
