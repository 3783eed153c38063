#include <algorithm>
#include <bit>

#include "core/diagnosis/rules.hpp"
#include "core/fail.hpp"
#include "core/os_handle.hpp"
#include "vulkan/device.hpp"

namespace tandem::vulkan {

using tandem::detail::fail;

namespace {

[[noreturn]] void refuse(const detail::Loader& loader, std::span<const VkPhysicalDevice> candidates,
                         std::span<const CudaDevice> cuda) {
  diagnosis::Facts facts{.host = diagnosis::describe_host()};
  std::vector<diagnosis::Gpu>& gpus = facts.cuda.emplace().devices;
  const std::vector<diagnosis::Gpu> known = diagnosis::describe_cuda().devices;
  for (const CudaDevice& device : cuda) {
    const auto same = std::ranges::find(known, to_string(device.uuid), &diagnosis::Gpu::uuid);
    gpus.push_back(same != known.end() ? *same
                                       : diagnosis::Gpu{device.name, to_string(device.uuid)});
  }
  std::vector<diagnosis::GraphicsDevice>& devices = facts.vulkan.emplace();
  for (VkPhysicalDevice candidate : candidates) devices.push_back(describe(loader, candidate));
  diagnosis::detail::refuse_sharing(facts, diagnosis::Ability::vulkan_sharing);
}

std::shared_ptr<detail::Device> open(const ContextInfo& info) {
  if (info.instance == VK_NULL_HANDLE || info.physical_device == VK_NULL_HANDLE ||
      info.device == VK_NULL_HANDLE || info.get_instance_proc_addr == nullptr ||
      info.timeout.count() <= 0) {
    fail(ErrorCode::invalid_argument,
         "ContextInfo needs instance, physical_device, device, get_instance_proc_addr and a "
         "positive timeout");
  }
  const detail::Loader loader{info.instance, info.get_instance_proc_addr};
  auto pairs = detail::match(loader, {&info.physical_device, 1}, cuda_devices());
  if (group_size(loader, info.physical_device) > 1)
    refuse(loader, {&info.physical_device, 1}, {&pairs.front().cuda, 1});
  return std::make_shared<detail::Device>(info, std::move(pairs.front().cuda));
}

}  // namespace

detail::Identity detail::identify(const Loader& loader, VkPhysicalDevice physical) {
  VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &ids};
  const auto get = loader.get<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
  if (get == nullptr)
    fail(ErrorCode::missing_feature, "create the Vulkan instance with required_api_version");
  get(physical, &all);
  return {all.properties.deviceName, std::bit_cast<Uuid>(ids.deviceUUID),
          std::bit_cast<Uuid>(ids.driverUUID)};
}

std::vector<DevicePair> detail::match(const Loader& loader,
                                      std::span<const VkPhysicalDevice> candidates,
                                      std::span<const CudaDevice> cuda) {
  std::vector<DevicePair> pairs;
  for (VkPhysicalDevice candidate : candidates) {
    const auto same =
        std::ranges::find(cuda, identify(loader, candidate).device, &CudaDevice::uuid);
    if (same != cuda.end()) pairs.push_back({candidate, *same});
  }
  if (pairs.empty()) refuse(loader, candidates, cuda);
  std::ranges::stable_sort(pairs, {}, [](const DevicePair& pair) { return pair.cuda.ordinal; });
  return pairs;
}

std::span<const char* const> required_device_extensions() {
  return tandem::detail::os::device_extensions;
}

void enable_required_features(VkPhysicalDeviceVulkan12Features& features) {
  features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  features.timelineSemaphore = VK_TRUE;
}

std::vector<DevicePair> match_devices(VkInstance instance, PFN_vkGetInstanceProcAddr load) {
  if (instance == VK_NULL_HANDLE || load == nullptr)
    fail(ErrorCode::invalid_argument, "match_devices needs an instance and vkGetInstanceProcAddr");
  const detail::Loader loader{instance, load};
  const std::vector<CudaDevice> cuda = cuda_devices();
  return detail::match(loader, physical_devices(loader), cuda);
}

Context::Context(const ContextInfo& info) : device_(open(info)) {}

const CudaDevice& Context::cuda_device() const { return detail::Internals::device(*this)->cuda; }

void Context::synchronize(cudaStream_t stream) const {
  if (const auto miss = detail::Internals::device(*this)->await_signals()) {
    fail(ErrorCode::timeout,
         "CUDA {}. The stream is still waiting: submit the work that signals this value, raise "
         "ContextInfo::timeout, or call cancel_waits() if the signal will never come",
         *miss);
  }
  check(cudaStreamSynchronize(stream));
}

void Context::cancel_waits() const {
  if (detail::Internals::device(*this)->cancel_waits()) return;
  fail(ErrorCode::timeout,
       "a wait cannot be cancelled while CUDA has a lower signal of that timeline pending: try "
       "again once CUDA's earlier work has finished");
}

void Context::close() noexcept {
  if (device_) device_->close();
}

}  // namespace tandem::vulkan
