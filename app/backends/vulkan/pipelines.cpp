#include "backends/vulkan/pipelines.hpp"

#include <format>

#include "compile/compilers.hpp"
#include "compile/shared_memory.hpp"
#include "scene/frame.hpp"

namespace app::vulkan {
namespace {

vk::raii::ShaderModule compile(const vk::raii::Device& device, const Pass& pass,
                               const std::string& source, ShaderStage stage) {
  const std::vector<std::uint32_t> code = compile_spirv(pass.label, source, stage);
  return device.createShaderModule(vk::ShaderModuleCreateInfo{}.setCode(code));
}

}  // namespace

vk::Format pixel_format(Format format) {
  if (format == rgba8) return vk::Format::eR8G8B8A8Unorm;
  if (format == rgba16f) return vk::Format::eR16G16B16A16Sfloat;
  if (format == rgba32f) return vk::Format::eR32G32B32A32Sfloat;
  if (format == rg32f) return vk::Format::eR32G32Sfloat;
  if (format == r32f) return vk::Format::eR32Sfloat;
  throw std::logic_error("not an image format");
}

Pipeline Pipelines::lay_out(const Plan& plan, const Pass& pass,
                            vk::PipelineBindPoint bind_point) const {
  using enum vk::ShaderStageFlagBits;
  const bool compute = bind_point == vk::PipelineBindPoint::eCompute;
  Pipeline pipeline{.bind_point = bind_point, .stages = compute ? eCompute : eVertex | eFragment};
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (const Binding& binding : pass.bindings) {
    using enum vk::DescriptorType;
    const bool buffer = plan.resources[binding.resource].kind == Kind::buffer;
    pipeline.descriptors.push_back(buffer    ? eStorageBuffer
                                   : compute ? eStorageImage
                                             : eCombinedImageSampler);
    bindings.push_back({static_cast<std::uint32_t>(bindings.size()), pipeline.descriptors.back(), 1,
                        pipeline.stages});
  }
  pipeline.set_layout = device_.createDescriptorSetLayout(vk::DescriptorSetLayoutCreateInfo{
      .flags = vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptor}
                                                              .setBindings(bindings));
  const vk::PushConstantRange arguments{pipeline.stages, 0, sizeof(ArgumentWords)};
  pipeline.layout = device_.createPipelineLayout(vk::PipelineLayoutCreateInfo{}
                                                     .setSetLayouts(*pipeline.set_layout)
                                                     .setPushConstantRanges(arguments));
  return pipeline;
}

std::string Pipelines::source_of(const Plan& plan, const Kernel& kernel, Math math) const {
  return kernel_source(plan, kernel,
                       {Language::vulkan, math, traits_.subgroups, traits_.warp_size});
}

const Job<Pipeline>& Pipelines::start(const Plan& plan, const Kernel& kernel, Math math) {
  const std::string source = source_of(plan, kernel, math);
  if (const auto job = kernels_.find(source); job != kernels_.end()) return job->second;
  const auto make = [=, this] { return build(plan, kernel, source, {}); };
  return kernels_.try_emplace(source, make, Urgency::ahead).first->second;
}

const Pipeline& Pipelines::compute(const Plan& plan, const Kernel& kernel, Math math) {
  try {
    return start(plan, kernel, math).get();
  } catch (...) {
    kernels_.erase(source_of(plan, kernel, math));  // it may have been a passing lack of memory
    throw;
  }
}

bool Pipelines::prepare(const Plan& plan, const Kernel& kernel, Math math) {
  return start(plan, kernel, math).ready();
}

std::optional<unsigned> Pipelines::registers(const Plan& plan, const Kernel& kernel,
                                             Math math) const {
  const Pipeline pipeline = build(plan, kernel, source_of(plan, kernel, math),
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

Pipeline Pipelines::build(const Plan& plan, const Kernel& kernel, const std::string& source,
                          vk::PipelineCreateFlags flags) const {
  Pipeline pipeline = lay_out(plan, kernel.pass, vk::PipelineBindPoint::eCompute);
  const std::vector<std::uint32_t> code =
      compile_spirv(kernel.pass.label, source, ShaderStage::compute);
  // GL and CUDA refuse this themselves; Vulkan leaves it undefined.
  if (const std::size_t bytes = shared_bytes(code); bytes > traits_.max_shared_bytes) {
    throw CompileError(kernel.pass.label,
                       std::format("it has {} bytes of shared memory, but the limit on {} is {}",
                                   bytes, traits_.name, traits_.max_shared_bytes));
  }
  const vk::raii::ShaderModule shader(device_, vk::ShaderModuleCreateInfo{}.setCode(code));
  vk::PipelineShaderStageCreateInfo stage{
      .stage = vk::ShaderStageFlagBits::eCompute, .module = shader, .pName = "main"};
  // Before SPIR-V 1.6, this flag alone gives every subgroup the size that the device reports.
  if (traits_.subgroups && kernel.block.x % traits_.warp_size == 0)
    stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
  pipeline.handle = device_.createComputePipeline(
      nullptr, {.flags = flags, .stage = stage, .layout = pipeline.layout});
  return pipeline;
}

const Pipeline& Pipelines::drawing(const Plan& plan, const Drawing& drawing,
                                   bool target_has_depth) {
  const DrawingSource source = drawing_source(plan, drawing, Language::vulkan);
  const vk::Format format = pixel_format(plan.resources[drawing.target].format);
  const std::string key =
      std::format("{} {} {}\n{}{}", static_cast<int>(format), static_cast<int>(drawing.primitive),
                  target_has_depth, source.vertex, source.fragment);
  if (const auto built = drawings_.find(key); built != drawings_.end()) return built->second;

  Pipeline pipeline = lay_out(plan, drawing.pass, vk::PipelineBindPoint::eGraphics);
  const vk::raii::ShaderModule vertex =
      compile(device_, drawing.pass, source.vertex, ShaderStage::vertex);
  const vk::raii::ShaderModule fragment =
      compile(device_, drawing.pass, source.fragment, ShaderStage::fragment);
  const std::array stages{
      vk::PipelineShaderStageCreateInfo{
          .stage = vk::ShaderStageFlagBits::eVertex, .module = vertex, .pName = "main"},
      vk::PipelineShaderStageCreateInfo{
          .stage = vk::ShaderStageFlagBits::eFragment, .module = fragment, .pName = "main"}};
  const bool sprites = drawing.primitive == Primitive::sprites;
  const vk::Bool32 mesh = drawing.primitive == Primitive::mesh ? vk::True : vk::False;
  const vk::PipelineVertexInputStateCreateInfo no_attributes;
  const vk::PipelineInputAssemblyStateCreateInfo assembly{
      .topology =
          sprites ? vk::PrimitiveTopology::ePointList : vk::PrimitiveTopology::eTriangleList};
  const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
  const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = 1};
  const vk::PipelineMultisampleStateCreateInfo samples;
  const vk::PipelineDepthStencilStateCreateInfo depth{
      .depthTestEnable = mesh, .depthWriteEnable = mesh, .depthCompareOp = vk::CompareOp::eLess};
  constexpr auto one = vk::BlendFactor::eOne;
  const vk::PipelineColorBlendAttachmentState additive{
      sprites ? vk::True : vk::False,
      one,
      one,
      vk::BlendOp::eAdd,
      one,
      one,
      vk::BlendOp::eAdd,
      vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags};
  const auto blend = vk::PipelineColorBlendStateCreateInfo{}.setAttachments(additive);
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
  return drawings_.emplace(key, std::move(pipeline)).first->second;
}

}  // namespace app::vulkan
