#include "backends/vulkan/device.hpp"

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

DeviceTraits query_traits(const Adapter& adapter) {
  const auto [all, subgroup, driver] =
      adapter.physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
                          vk::PhysicalDeviceDriverProperties>();
  const vk::PhysicalDeviceLimits& limits = all.properties.limits;
  const auto size3 = [](const auto& axes) { return Size3{axes[0], axes[1], axes[2]}; };
  DeviceTraits traits{
      .name = adapter.name,
      .driver = driver.driverInfo,
      .uuid = adapter.uuid,
      .device_class = adapter.device_class,
      .max_block_threads = limits.maxComputeWorkGroupInvocations,
      .max_block = size3(limits.maxComputeWorkGroupSize),
      .max_grid = size3(limits.maxComputeWorkGroupCount),
      .max_shared_bytes = limits.maxComputeSharedMemorySize,
      .max_buffer_bytes = limits.maxStorageBufferRange,
      .max_image_side = std::min(limits.maxImageDimension2D, limits.maxFramebufferWidth)};
  if (subgroup.supportedOperations & vk::SubgroupFeatureFlagBits::eShuffle) {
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
  vk::StructureChain chain{
      vk::DeviceCreateInfo{}.setQueueCreateInfos(queue).setPEnabledExtensionNames(extensions),
      vk::PhysicalDeviceFeatures2{.features = {.robustBufferAccess = vk::True,
                                               .largePoints = vk::True,
                                               .shaderStorageImageExtendedFormats = vk::True}},
      vk::PhysicalDeviceVulkan12Features{.timelineSemaphore = vk::True,
                                         .bufferDeviceAddress = vk::True},
      vk::PhysicalDeviceVulkan13Features{.robustImageAccess = vk::True,
                                         .computeFullSubgroups = vk::True,
                                         .synchronization2 = vk::True,
                                         .dynamicRendering = vk::True},
      SmIds{.shaderSMBuiltins = vk::True},
      Statistics{.pipelineExecutableInfo = vk::True}};
  const auto lacks = [&](std::string_view name) {
    return std::ranges::count(extensions, name) == 0;
  };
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

vk::raii::DeviceMemory Device::allocate(const vk::MemoryRequirements& requirements,
                                        vk::MemoryPropertyFlags required,
                                        vk::MemoryPropertyFlags preferred) const try {
  const vk::MemoryAllocateFlagsInfo addressable{.flags =
                                                    vk::MemoryAllocateFlagBits::eDeviceAddress};
  const vk::PhysicalDeviceMemoryProperties memory = physical().getMemoryProperties();
  for (const vk::MemoryPropertyFlags wanted : {required | preferred, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((requirements.memoryTypeBits >> type & 1U) != 0 &&
          (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return device_.allocateMemory(
            {.pNext = &addressable, .allocationSize = requirements.size, .memoryTypeIndex = type});
      }
    }
  }
  throw std::runtime_error("Vulkan has no memory type for a resource");
} catch (const vk::OutOfDeviceMemoryError&) {
  throw std::runtime_error(std::format("Vulkan is out of memory: {} has no room for {} more",
                                       adapter_.name, format_bytes(requirements.size)));
}

OwnBuffer Device::create_buffer(std::size_t size, vk::MemoryPropertyFlags required,
                                vk::MemoryPropertyFlags preferred) const {
  OwnBuffer buffer;
  buffer.handle = device_.createBuffer(
      {.size = size, .usage = buffer_usage | vk::BufferUsageFlagBits::eShaderDeviceAddress});
  buffer.memory = allocate(buffer.handle.getMemoryRequirements(), required, preferred);
  buffer.handle.bindMemory(buffer.memory, 0);
  return buffer;
}

OwnBuffer Device::local_buffer(std::size_t size) const {
  return create_buffer(size, vk::MemoryPropertyFlagBits::eDeviceLocal, {});
}

OwnBuffer Device::host_buffer(std::size_t size) const {
  using enum vk::MemoryPropertyFlagBits;
  OwnBuffer buffer = create_buffer(size, eHostVisible | eHostCoherent, eHostCached);
  buffer.bytes = {static_cast<std::byte*>(buffer.memory.mapMemory(0, size)), size};
  return buffer;
}

const OwnBuffer& Device::staging(std::size_t size) {
  if (size > staging_.bytes.size()) staging_ = host_buffer(size);
  return staging_;
}

}  // namespace app::vulkan
