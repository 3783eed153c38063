#include <cuda.h>
#include <tandem/vulkan_inline.hpp>

#include <array>
#include <format>

#include "vulkan/device.hpp"

namespace tandem::vulkan {
namespace {

template <class Function>
Function device_function(const ContextInfo& info, const char* name) {
  const detail::Loader loader{info.instance, info.get_instance_proc_addr};
  const PFN_vkVoidFunction found =
      loader.get<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr")(info.device, name);
  if (found == nullptr) {
    throw Error(ErrorCode::vulkan_call,
                std::format("the device has no {}: enable inline_device_extensions(), which only "
                            "NVIDIA's driver offers",
                            name));
  }
  return reinterpret_cast<Function>(found);
}

#define TANDEM_DEVICE_FUNCTION(name) device_function<PFN_##name>(device, #name)

}  // namespace

std::span<const char* const> inline_device_extensions() {
  static constexpr std::array names{VK_NVX_BINARY_IMPORT_EXTENSION_NAME,
                                    VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME};
  return names;
}

cudaSurfaceObject_t inline_surface(const ContextInfo& device, VkImageView view) {
  const VkImageViewHandleInfoNVX info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX,
                                      .imageView = view,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
  return TANDEM_DEVICE_FUNCTION(vkGetImageViewHandleNVX)(device.device, &info);
}

struct InlineKernel::State {
  ~State() {
    if (function != VK_NULL_HANDLE) destroy_function(device.device, function, nullptr);
    if (module != VK_NULL_HANDLE) destroy_module(device.device, module, nullptr);
  }

  ContextInfo device;
  PFN_vkCmdCuLaunchKernelNVX launch = TANDEM_DEVICE_FUNCTION(vkCmdCuLaunchKernelNVX);
  PFN_vkDestroyCuFunctionNVX destroy_function = TANDEM_DEVICE_FUNCTION(vkDestroyCuFunctionNVX);
  PFN_vkDestroyCuModuleNVX destroy_module = TANDEM_DEVICE_FUNCTION(vkDestroyCuModuleNVX);
  VkCuModuleNVX module = VK_NULL_HANDLE;
  VkCuFunctionNVX function = VK_NULL_HANDLE;
};

InlineKernel::InlineKernel(const ContextInfo& device, std::string_view module, const char* name)
    : state_(std::make_unique<State>(device)) {
  const VkCuModuleCreateInfoNVX image{.sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
                                      .dataSize = module.size(),
                                      .pData = module.data()};
  detail::check_vulkan(
      TANDEM_DEVICE_FUNCTION(vkCreateCuModuleNVX)(device.device, &image, nullptr, &state_->module),
      std::format("load the CUDA module of '{}'", name));
  const VkCuFunctionCreateInfoNVX entry{.sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
                                        .module = state_->module,
                                        .pName = name};
  detail::check_vulkan(TANDEM_DEVICE_FUNCTION(vkCreateCuFunctionNVX)(device.device, &entry, nullptr,
                                                                     &state_->function),
                       std::format("find the CUDA kernel '{}'", name));
}

InlineKernel::InlineKernel(InlineKernel&&) noexcept = default;
InlineKernel& InlineKernel::operator=(InlineKernel&&) noexcept = default;
InlineKernel::~InlineKernel() = default;

void InlineKernel::record(VkCommandBuffer commands, dim3 grid, dim3 block,
                          std::span<const std::byte> arguments, unsigned shared_bytes) const {
  const std::size_t size = arguments.size();
  // cuLaunchKernel's `extra` list, which counts here as one item.
  const std::array<const void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, arguments.data(),
                                         CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  const VkCuLaunchInfoNVX launch{.sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
                                 .function = state_->function,
                                 .gridDimX = grid.x,
                                 .gridDimY = grid.y,
                                 .gridDimZ = grid.z,
                                 .blockDimX = block.x,
                                 .blockDimY = block.y,
                                 .blockDimZ = block.z,
                                 .sharedMemBytes = shared_bytes,
                                 .extraCount = 1,
                                 .pExtras = extra.data()};
  state_->launch(commands, &launch);
}

}  // namespace tandem::vulkan
