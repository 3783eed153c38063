#include "devices/vulkan/pipelines.hpp"

#include <format>

#include "devices/formats.hpp"
#include "plan/frame.hpp"

namespace app::vulkan {
namespace {

vk::raii::ShaderModule module_of(const vk::raii::Device& device, const Spirv& code) {
  return device.createShaderModule(vk::ShaderModuleCreateInfo{}.setCode(code));
}

std::vector<vk::DescriptorType> descriptors_of(const Plan& plan, const Pass& pass,
                                               vk::DescriptorType image) {
  std::vector<vk::DescriptorType> descriptors;
  for (const Binding& binding : pass.bindings) {
    const bool buffer = plan.resources[binding.resource].kind == Kind::buffer;
    descriptors.push_back(buffer ? vk::DescriptorType::eStorageBuffer : image);
  }
  return descriptors;
}

std::vector<vk::DescriptorType> descriptors_of(const Plan& plan, const Kernel& kernel) {
  auto descriptors = descriptors_of(plan, kernel.pass, vk::DescriptorType::eStorageImage);
  if (kernel.checked) descriptors.push_back(vk::DescriptorType::eStorageBuffer);
  return descriptors;
}

}  // namespace

Pipeline Pipelines::lay_out(Descriptors descriptors, vk::PipelineBindPoint bind_point) const {
  using enum vk::ShaderStageFlagBits;
  const bool compute = bind_point == vk::PipelineBindPoint::eCompute;
  Pipeline pipeline{bind_point, compute ? eCompute : eVertex | eFragment, std::move(descriptors)};
  std::vector<vk::DescriptorSetLayoutBinding> bindings(pipeline.descriptors.size());
  for (std::uint32_t slot = 0; slot < bindings.size(); ++slot)
    bindings[slot] = {slot, pipeline.descriptors[slot], 1, pipeline.stages};
  pipeline.set_layout = device_.createDescriptorSetLayout(vk::DescriptorSetLayoutCreateInfo{
      .flags = vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptor}
                                                              .setBindings(bindings));
  const vk::PushConstantRange arguments{pipeline.stages, 0, sizeof(ArgumentWords)};
  pipeline.layout = device_.createPipelineLayout(vk::PipelineLayoutCreateInfo{}
                                                     .setSetLayouts(*pipeline.set_layout)
                                                     .setPushConstantRanges(arguments));
  return pipeline;
}

std::vector<std::shared_ptr<Job<Pipeline>>> Pipelines::start(const Plan& plan, Math math) {
  kernels_.reserve(2 * plan.kernels.size());
  std::vector<std::shared_ptr<Job<Pipeline>>> jobs;
  for (const Kernel& kernel : plan.kernels) {
    const ComputeShader shader(plan, kernel, traits_, math);
    const auto make = [this, shader, descriptors = descriptors_of(plan, kernel)] {
      return build(shader, descriptors, {});
    };
    jobs.push_back(kernels_.get(shader.source(), make, Urgency::ahead));
  }
  return jobs;
}

std::vector<SharedPipeline> Pipelines::compute(const Plan& plan, Math math) {
  std::vector<SharedPipeline> pipelines;
  try {
    for (const auto& job : start(plan, math)) pipelines.emplace_back(job, &job->get());
  } catch (const vk::SystemError&) {
    // It may have been a passing lack of memory.
    kernels_.erase(ComputeShader(plan, plan.kernels[pipelines.size()], traits_, math).source());
    throw;
  }
  return pipelines;
}

bool Pipelines::prepare(const Plan& plan, Math math) {
  return std::ranges::all_of(start(plan, math), [](const auto& job) { return job->ready(); });
}

std::optional<unsigned> Pipelines::registers(const Plan& plan, const Kernel& kernel,
                                             Math math) const {
  const Pipeline pipeline = build({plan, kernel, traits_, math}, descriptors_of(plan, kernel),
                                  vk::PipelineCreateFlagBits::eCaptureStatisticsKHR);
  for (const auto& statistic :
       device_.getPipelineExecutableStatisticsKHR({.pipeline = pipeline.handle})) {
    // Each driver has its own names: these are NVIDIA's and AMD's.
    const std::string_view name = statistic.name;
    if ((name == "Register Count" || name == "VGPRs") &&
        statistic.format == vk::PipelineExecutableStatisticFormatKHR::eUint64)
      return static_cast<unsigned>(statistic.value.u64);
  }
  return std::nullopt;
}

Pipeline Pipelines::build(const ComputeShader& source, Descriptors descriptors,
                          vk::PipelineCreateFlags flags) const {
  Pipeline pipeline = lay_out(std::move(descriptors), vk::PipelineBindPoint::eCompute);
  const auto shader = module_of(device_, source.compile());
  vk::PipelineShaderStageCreateInfo stage{
      .stage = vk::ShaderStageFlagBits::eCompute, .module = shader, .pName = "main"};
  // Before SPIR-V 1.6, this flag alone gives every subgroup the size that the device reports.
  if (traits_.subgroups && source.kernel().block.x % traits_.warp_size == 0)
    stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
  pipeline.handle = device_.createComputePipeline(
      nullptr, {.flags = flags, .stage = stage, .layout = pipeline.layout});
  return pipeline;
}

SharedPipeline Pipelines::drawing(const Plan& plan, const Drawing& drawing, bool target_has_depth) {
  const DrawingSource source = drawing_source(plan, drawing);
  const auto format = vk::Format(api_format(plan.resources[drawing.target].format).vulkan);
  const std::string key = std::format(
      "{} {} {} {} {}\n{}{}", static_cast<int>(format), static_cast<int>(drawing.primitive),
      static_cast<int>(drawing.blend), static_cast<int>(drawing.depth), target_has_depth,
      source.vertex, source.fragment);
  std::shared_ptr<Pipeline> kept = drawings_.get(key);
  if (*kept->handle) return kept;

  Pipeline pipeline =
      lay_out(descriptors_of(plan, drawing.pass, vk::DescriptorType::eCombinedImageSampler),
              vk::PipelineBindPoint::eGraphics);
  const std::string& label = drawing.pass.label;
  const auto vertex = module_of(device_, compile_spirv(label, source.vertex, ShaderStage::vertex));
  const auto fragment =
      module_of(device_, compile_spirv(label, source.fragment, ShaderStage::fragment));
  const std::array stages{
      vk::PipelineShaderStageCreateInfo{
          .stage = vk::ShaderStageFlagBits::eVertex, .module = vertex, .pName = "main"},
      vk::PipelineShaderStageCreateInfo{
          .stage = vk::ShaderStageFlagBits::eFragment, .module = fragment, .pName = "main"}};
  constexpr std::array topologies{vk::PrimitiveTopology::eTriangleList,
                                  vk::PrimitiveTopology::eLineList,
                                  vk::PrimitiveTopology::ePointList};
  const vk::PipelineVertexInputStateCreateInfo no_attributes;
  const vk::PipelineInputAssemblyStateCreateInfo assembly{
      .topology = topologies.at(static_cast<std::size_t>(drawing.primitive))};
  const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
  const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = 1};
  const vk::PipelineMultisampleStateCreateInfo samples;
  const vk::PipelineDepthStencilStateCreateInfo depth{
      .depthTestEnable = drawing.depth != Depth::ignore,
      .depthWriteEnable = drawing.depth == Depth::test_and_write || drawing.depth == Depth::write,
      .depthCompareOp =
          drawing.depth == Depth::write ? vk::CompareOp::eAlways : vk::CompareOp::eLess};
  constexpr auto one = vk::BlendFactor::eOne;
  const auto kept_share = drawing.blend == Blend::over ? vk::BlendFactor::eOneMinusSrcAlpha : one;
  const vk::PipelineColorBlendAttachmentState attachment{
      drawing.blend != Blend::none,
      one,
      kept_share,
      vk::BlendOp::eAdd,
      one,
      kept_share,
      vk::BlendOp::eAdd,
      vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags};
  const auto blend = vk::PipelineColorBlendStateCreateInfo{}.setAttachments(attachment);
  const std::array dynamic_states{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
  const auto dynamic = vk::PipelineDynamicStateCreateInfo{}.setDynamicStates(dynamic_states);
  const vk::PipelineRenderingCreateInfo rendering{
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &format,
      .depthAttachmentFormat = target_has_depth ? depth_format : vk::Format::eUndefined};
  pipeline.handle = device_.createGraphicsPipeline(nullptr, {.pNext = &rendering,
                                                             .stageCount = stages.size(),
                                                             .pStages = stages.data(),
                                                             .pVertexInputState = &no_attributes,
                                                             .pInputAssemblyState = &assembly,
                                                             .pViewportState = &viewport,
                                                             .pRasterizationState = &raster,
                                                             .pMultisampleState = &samples,
                                                             .pDepthStencilState = &depth,
                                                             .pColorBlendState = &blend,
                                                             .pDynamicState = &dynamic,
                                                             .layout = pipeline.layout});
  *kept = std::move(pipeline);
  return kept;
}

}  // namespace app::vulkan
