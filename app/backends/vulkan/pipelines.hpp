#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <map>
#include <optional>

#include "compile/source.hpp"
#include "support/parallel.hpp"

namespace app::vulkan {

inline constexpr vk::Format depth_format = vk::Format::eD32Sfloat;

vk::Format pixel_format(Format format);

/// Bindings are push descriptors, and arguments push constants.
struct Pipeline {
  vk::PipelineBindPoint bind_point;
  vk::ShaderStageFlags stages;
  std::vector<vk::DescriptorType> descriptors;
  vk::raii::DescriptorSetLayout set_layout{nullptr};
  vk::raii::PipelineLayout layout{nullptr};
  vk::raii::Pipeline handle{nullptr};
};

/// Builds each pipeline once, and keeps it.
class Pipelines {
 public:
  Pipelines(const vk::raii::Device& device, const DeviceTraits& traits)
      : device_(device), traits_(traits) {}

  const Pipeline& compute(const Plan& plan, const Kernel& kernel, Math math);
  const Pipeline& drawing(const Plan& plan, const Drawing& drawing, bool target_has_depth);

  /// Has another thread build what compute() will return. Tells whether it has finished.
  bool prepare(const Plan& plan, const Kernel& kernel, Math math);

  /// Needs VK_KHR_pipeline_executable_properties, and a driver that counts them.
  [[nodiscard]] std::optional<unsigned> registers(const Plan& plan, const Kernel& kernel,
                                                  Math math) const;

 private:
  [[nodiscard]] std::string source_of(const Plan& plan, const Kernel& kernel, Math math) const;
  const Job<Pipeline>& start(const Plan& plan, const Kernel& kernel, Math math);
  [[nodiscard]] Pipeline build(const Plan& plan, const Kernel& kernel, const std::string& source,
                               vk::PipelineCreateFlags flags) const;
  [[nodiscard]] Pipeline lay_out(const Plan& plan, const Pass& pass,
                                 vk::PipelineBindPoint bind_point) const;

  const vk::raii::Device& device_;
  const DeviceTraits& traits_;
  std::map<std::string, Pipeline> drawings_;
  std::map<std::string, Job<Pipeline>> kernels_;
};

}  // namespace app::vulkan
