#include "devices/vulkan/device.hpp"

#include <tandem/vulkan_inline.hpp>

#include <algorithm>

#include "support/text.hpp"

namespace app::vulkan {
namespace {

std::uint32_t graphics_family(const Adapter& adapter) {
  constexpr vk::QueueFlags needed = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
  const auto families = adapter.physical.getQueueFamilyProperties();
  const auto found = std::ranges::find(
      families, needed, [&](const auto& family) { return family.queueFlags & needed; });
  if (found == families.end()) throw Unavailable(adapter.name + " has no Vulkan queue that draws");
  return static_cast<std::uint32_t>(found - families.begin());
}

template <class Features>
Features features_of(const Adapter& adapter) {
  return adapter.physical.getFeatures2<vk::PhysicalDeviceFeatures2, Features>()
      .template get<Features>();
}

using FloatAtomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT;

bool adds_floats_atomically(const Adapter& adapter) {
  if (!has_extension(adapter.physical.enumerateDeviceExtensionProperties(),
                     vk::EXTShaderAtomicFloatExtensionName))
    return false;
  const auto features = features_of<FloatAtomics>(adapter);
  return features.shaderBufferFloat32AtomicAdd != 0 && features.shaderSharedFloat32AtomicAdd != 0;
}

DeviceTraits query_traits(const Adapter& adapter) {
  const auto [all, subgroup, driver, pushed] = adapter.physical.getProperties2<
      vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
      vk::PhysicalDeviceDriverProperties, vk::PhysicalDevicePushDescriptorProperties>();
  const vk::PhysicalDeviceLimits& limits = all.properties.limits;
  const auto size3 = [](const auto& axes) { return Size3{axes[0], axes[1], axes[2]}; };
  DeviceTraits traits{
      .name = adapter.name,
      .driver = driver.driverInfo,
      .uuid = adapter.uuid,
      .device_class = adapter.device_class,
      .atomics64 =
          features_of<vk::PhysicalDeviceVulkan12Features>(adapter).shaderBufferInt64Atomics != 0,
      .float_atomic_add = adds_floats_atomically(adapter),
      .doubles = adapter.physical.getFeatures().shaderFloat64 != 0,
      .max_block_threads = limits.maxComputeWorkGroupInvocations,
      .max_block = size3(limits.maxComputeWorkGroupSize),
      .max_grid = size3(limits.maxComputeWorkGroupCount),
      .max_buffer_bindings = limits.maxPerStageDescriptorStorageBuffers - 1,
      .max_image_bindings = limits.maxPerStageDescriptorStorageImages,
      .max_bindings = pushed.maxPushDescriptors - 1,
      .max_shared_bytes = limits.maxComputeSharedMemorySize,
      .max_buffer_bytes = limits.maxStorageBufferRange,
      .max_image_side = std::min(limits.maxImageDimension2D, limits.maxFramebufferWidth)};
  using enum vk::SubgroupFeatureFlagBits;
  constexpr vk::SubgroupFeatureFlags needed = eShuffle | eBallot | eVote | eArithmetic;
  if ((subgroup.supportedOperations & needed) == needed) {
    traits.subgroups = true;
    traits.warp_size = subgroup.subgroupSize;
  }
  if (has_extension(adapter.physical.enumerateDeviceExtensionProperties(),
                    vk::NVShaderSmBuiltinsExtensionName)) {
    using Sms = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV;
    traits.sm_count = adapter.physical.getProperties2<vk::PhysicalDeviceProperties2, Sms>()
                          .get<Sms>()
                          .shaderSMCount;
  }
  using Allocations = vk::PhysicalDeviceMaintenance3Properties;
  traits.max_image_bytes =
      adapter.physical.getProperties2<vk::PhysicalDeviceProperties2, Allocations>()
          .get<Allocations>()
          .maxMemoryAllocationSize;
  traits.max_volume_side = limits.maxImageDimension3D;
  const vk::PhysicalDeviceMemoryProperties memory = adapter.physical.getMemoryProperties();
  for (const vk::MemoryHeap& heap : std::span(memory.memoryHeaps.data(), memory.memoryHeapCount)) {
    if (heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal)
      traits.memory_bytes = std::max(traits.memory_bytes, heap.size);
  }
  return traits;
}

/// NVIDIA's driver starts CUDA for the inline extensions, and crashes if that finds no device.
bool open_to_cuda(const Adapter& adapter) try {
  for (const tandem::CudaDevice& device : tandem::cuda_devices()) {
    int mode = 0;
    tandem::check(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, device.ordinal));
    if (device.uuid == adapter.uuid) return mode == cudaComputeModeDefault;
  }
  return false;
} catch (const tandem::Error&) {
  return false;
}

std::vector<const char*> choose_extensions(const Instance& instance, const Adapter& adapter) {
  const auto sharing = tandem::vulkan::required_device_extensions();
  std::vector<const char*> extensions(sharing.begin(), sharing.end());
  if (open_to_cuda(adapter))
    std::ranges::copy(tandem::vulkan::inline_device_extensions(), std::back_inserter(extensions));
  extensions.push_back(vk::KHRPushDescriptorExtensionName);
  extensions.push_back(vk::NVShaderSmBuiltinsExtensionName);
  if (adds_floats_atomically(adapter)) extensions.push_back(vk::EXTShaderAtomicFloatExtensionName);
  extensions.push_back(vk::KHRPipelineExecutablePropertiesExtensionName);
  if (instance.has_surfaces()) extensions.push_back(vk::KHRSwapchainExtensionName);
  const auto offered = adapter.physical.enumerateDeviceExtensionProperties();
  std::erase_if(extensions, [&](const char* name) { return !has_extension(offered, name); });
  return extensions;
}

vk::raii::Device create_device(const Adapter& adapter, const std::vector<const char*>& extensions) {
  using SmIds = vk::PhysicalDeviceShaderSMBuiltinsFeaturesNV;
  using Statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR;
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = graphics_family(adapter), .queueCount = 1, .pQueuePriorities = &priority};
  const vk::PhysicalDeviceFeatures offered = adapter.physical.getFeatures();
  const auto offered12 = features_of<vk::PhysicalDeviceVulkan12Features>(adapter);
  vk::StructureChain chain{
      vk::DeviceCreateInfo{}.setQueueCreateInfos(queue).setPEnabledExtensionNames(extensions),
      vk::PhysicalDeviceFeatures2{.features = {.robustBufferAccess = vk::True,
                                               .largePoints = vk::True,
                                               .shaderStorageImageExtendedFormats = vk::True,
                                               .shaderFloat64 = offered.shaderFloat64,
                                               .shaderInt64 = offered.shaderInt64}},
      vk::PhysicalDeviceVulkan12Features{
          .shaderBufferInt64Atomics = offered12.shaderBufferInt64Atomics,
          .timelineSemaphore = vk::True,
          .bufferDeviceAddress = vk::True},
      vk::PhysicalDeviceVulkan13Features{.robustImageAccess = vk::True,
                                         .computeFullSubgroups = vk::True,
                                         .synchronization2 = vk::True,
                                         .dynamicRendering = vk::True},
      FloatAtomics{.shaderBufferFloat32AtomicAdd = vk::True,
                   .shaderSharedFloat32AtomicAdd = vk::True},
      SmIds{.shaderSMBuiltins = vk::True},
      Statistics{.pipelineExecutableInfo = vk::True}};
  const auto lacks = [&](std::string_view name) {
    return std::ranges::count(extensions, name) == 0;
  };
  if (lacks(vk::EXTShaderAtomicFloatExtensionName)) chain.unlink<FloatAtomics>();
  if (lacks(vk::NVShaderSmBuiltinsExtensionName)) chain.unlink<SmIds>();
  if (lacks(vk::KHRPipelineExecutablePropertiesExtensionName)) chain.unlink<Statistics>();
  try {
    return adapter.physical.createDevice(chain.get());
  } catch (const vk::SystemError& error) {
    throw Unavailable(std::format("Vulkan cannot open {}, whose memory may be full ({})",
                                  adapter.name, error.what()));
  }
}

}  // namespace

Device::Device(const Instance& instance, const Adapter& adapter)
    : instance_(instance),
      adapter_(adapter),
      traits_(query_traits(adapter)),
      extensions_(choose_extensions(instance, adapter)),
      device_(create_device(adapter, extensions_)),
      queue_(device_, graphics_family(adapter)),
      pipelines_(device_, traits_) {}

tandem::vulkan::ContextInfo Device::context_info() const {
  return {*instance_.handle(), *physical(), *device_, vkGetInstanceProcAddr};
}

int Device::cuda_ordinal() const {
  for (const tandem::CudaDevice& device : tandem::cuda_devices()) {
    if (device.uuid == adapter_.uuid) return device.ordinal;
  }
  throw Unavailable(adapter_.name + " is not a CUDA device");
}

bool Device::enabled(std::string_view extension) const {
  return std::ranges::count(extensions_, extension) != 0;
}

const OwnBuffer& Device::staging(std::size_t size) {
  if (size > staging_.bytes.size()) staging_ = allocator_.host_buffer(size);
  return staging_;
}

}  // namespace app::vulkan
