// Vulkan fills a buffer and hands it over; CUDA sums it. No window is needed.

#include <vulkan/vulkan.h>
#include <tandem/handle.hpp>
#include <tandem/vulkan.hpp>

#include <cstdio>

namespace interop = tandem::vulkan;

constexpr unsigned count = 1024, value = 3;
constexpr std::uint32_t family = 0;  // NVIDIA's first queue family can do everything.

__global__ void add_up(const unsigned* values, unsigned* sum) {
  atomicAdd(sum, values[threadIdx.x]);
}

void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

template <class Handle, class Destroy>
auto owner(Handle handle, Destroy destroy) {
  return std::shared_ptr<void>(nullptr, [=](void*) { destroy(handle, nullptr); });
}

VkDevice create_device(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkan12Features features{};
  interop::enable_required_features(features);
  const auto extensions = interop::required_device_extensions();
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<unsigned>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physical, &info, nullptr, &device));
  return device;
}

unsigned fill_and_sum(const interop::Context& context, VkDevice device) {
  const interop::Buffer buffer(context, {count * sizeof(value), VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  const interop::Timeline timeline(context);
  tandem::UniqueMemory sum;
  tandem::check(cudaMalloc(sum.put(), sizeof(unsigned)));
  tandem::check(cudaMemset(sum.get(), 0, sizeof(unsigned)));

  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                          family};
  VkCommandPool pool = VK_NULL_HANDLE;
  check(vkCreateCommandPool(device, &pool_info, nullptr, &pool));
  const auto pool_owner = owner(device, [=](VkDevice parent, std::nullptr_t) {
    vkDeviceWaitIdle(parent);
    vkDestroyCommandPool(parent, pool, nullptr);
  });
  const VkCommandBufferAllocateInfo allocate{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device, &allocate, &commands));

  // Vulkan's turn: write, release, signal 1.
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
  vkCmdFillBuffer(commands, buffer.handle(), 0, VK_WHOLE_SIZE, value);
  context.record_release(commands, family, {buffer});
  check(vkEndCommandBuffer(commands));
  const std::uint64_t filled = 1;
  const VkSemaphore semaphore = timeline.handle();
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 0, nullptr, 1, &filled};
  const VkSubmitInfo submit{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 0, nullptr, nullptr, 1, &commands, 1, &semaphore};
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device, family, 0, &queue);
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));

  // CUDA's turn: wait for 1, read, signal 2.
  interop::Access access(nullptr, {buffer}, {.wait = {timeline, filled}, .signal = {timeline, 2}});
  add_up<<<1, count, 0, access.stream()>>>(access.span<const unsigned>(buffer).data(),
                                           static_cast<unsigned*>(sum.get()));
  tandem::check(cudaGetLastError());
  access.end();

  context.synchronize(access.stream());
  unsigned result = 0;
  tandem::check(cudaMemcpy(&result, sum.get(), sizeof(result), cudaMemcpyDeviceToHost));
  return result;
}

int main() try {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = interop::required_api_version};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance));
  const auto instance_owner = owner(instance, vkDestroyInstance);

  const interop::DevicePair pair = interop::match_devices(instance, vkGetInstanceProcAddr).front();
  tandem::check(cudaSetDevice(pair.cuda.ordinal));
  VkDevice device = create_device(pair.physical_device);
  const auto device_owner = owner(device, vkDestroyDevice);

  const interop::Context context({instance, pair.physical_device, device, vkGetInstanceProcAddr});
  const unsigned sum = fill_and_sum(context, device);
  std::printf("%s: Vulkan wrote %u x %u, CUDA summed %u\n", pair.cuda.name.c_str(), count, value,
              sum);
  return sum == count * value ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
