// Preloaded into the program, it makes real Vulkan calls fail for as long as a file with the
// fault's name is in the working directory, or wait for as long as one called "stalled" is.

#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include <iostream>
#include <string_view>

namespace {

template <class Function, const char* fault, VkResult result>
struct Failing;

template <class... Arguments, const char* fault, VkResult result>
struct Failing<VkResult (*)(Arguments...), fault, result> {
  static inline VkResult (*real)(Arguments...) = nullptr;

  static VkResult call(Arguments... arguments) {
    while (access("stalled", F_OK) == 0) sleep(1);
    if (access(fault, F_OK) != 0) return real(arguments...);
    std::cerr << "injected " << fault << '\n';
    return result;
  }

  static PFN_vkVoidFunction wrap(PFN_vkVoidFunction function) {
    real = reinterpret_cast<decltype(real)>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): template arguments
constexpr char device_lost[] = "device-lost";
constexpr char out_of_memory[] = "out-of-memory";
constexpr char out_of_date[] = "out-of-date";
// NOLINTEND(modernize-avoid-c-arrays)

PFN_vkGetDeviceProcAddr real_device_function = nullptr;

PFN_vkVoidFunction device_function(VkDevice device, const char* text) {
  const PFN_vkVoidFunction real = real_device_function(device, text);
  const std::string_view name = text;
  if (real == nullptr) return nullptr;
  if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (name == "vkQueueSubmit2")
    return Failing<PFN_vkQueueSubmit2, device_lost, VK_ERROR_DEVICE_LOST>::wrap(real);
  if (name == "vkAllocateMemory")
    return Failing<PFN_vkAllocateMemory, out_of_memory, VK_ERROR_OUT_OF_DEVICE_MEMORY>::wrap(real);
  if (name == "vkAcquireNextImageKHR")
    return Failing<PFN_vkAcquireNextImageKHR, out_of_date, VK_ERROR_OUT_OF_DATE_KHR>::wrap(real);
  return real;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto next =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(RTLD_NEXT, "vkGetInstanceProcAddr"));
  if (std::string_view(name) == "vkGetInstanceProcAddr")
    return reinterpret_cast<PFN_vkVoidFunction>(vkGetInstanceProcAddr);
  const PFN_vkVoidFunction real = next(instance, name);
  if (real == nullptr || std::string_view(name) != "vkGetDeviceProcAddr") return real;
  real_device_function = reinterpret_cast<PFN_vkGetDeviceProcAddr>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(device_function);
}
