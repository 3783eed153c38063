#pragma once

#include <tandem/vulkan.hpp>

#include "backends/vulkan/instance.hpp"
#include "backends/vulkan/pipelines.hpp"
#include "backends/vulkan/queue.hpp"

namespace app::vulkan {

inline constexpr vk::BufferUsageFlags buffer_usage = vk::BufferUsageFlagBits::eStorageBuffer |
                                                     vk::BufferUsageFlagBits::eTransferSrc |
                                                     vk::BufferUsageFlagBits::eTransferDst;

/// A buffer with memory of its own. `bytes` is empty unless that is mapped.
struct OwnBuffer {
  vk::raii::DeviceMemory memory{nullptr};
  vk::raii::Buffer handle{nullptr};
  std::span<std::byte> bytes;
};

/// A logical device with one queue. It enables the optional extensions that any route can use.
class Device {
 public:
  Device(const Instance& instance, const Adapter& adapter);
  ~Device() { queue_.drain(); }

  [[nodiscard]] const Instance& instance() const { return instance_; }
  [[nodiscard]] const vk::raii::PhysicalDevice& physical() const { return adapter_.physical; }
  [[nodiscard]] const vk::raii::Device& handle() const { return device_; }
  [[nodiscard]] const DeviceTraits& traits() const { return traits_; }
  [[nodiscard]] Queue& queue() { return queue_; }
  [[nodiscard]] Pipelines& pipelines() { return pipelines_; }
  [[nodiscard]] bool enabled(std::string_view extension) const;

  /// The device as the interop library takes it.
  [[nodiscard]] tandem::vulkan::ContextInfo context_info() const;
  /// The CUDA device with the same UUID, which must exist.
  [[nodiscard]] int cuda_ordinal() const;

  /// Memory with all of `required`, and with `preferred` too if there is any such.
  [[nodiscard]] vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& requirements,
                                                vk::MemoryPropertyFlags required,
                                                vk::MemoryPropertyFlags preferred = {}) const;

  /// In the device's memory, or mapped in the host's. Both can be copied and addressed.
  [[nodiscard]] OwnBuffer local_buffer(std::size_t size) const;
  [[nodiscard]] OwnBuffer host_buffer(std::size_t size) const;
  /// At least `size` mapped bytes to copy through, valid until the next call. It is kept, since
  /// allocating it takes longer than moving a picture.
  [[nodiscard]] const OwnBuffer& staging(std::size_t size);

 private:
  [[nodiscard]] OwnBuffer create_buffer(std::size_t size, vk::MemoryPropertyFlags required,
                                        vk::MemoryPropertyFlags preferred) const;

  const Instance& instance_;
  const Adapter& adapter_;
  DeviceTraits traits_;
  std::vector<const char*> extensions_;
  vk::raii::Device device_;
  Queue queue_;
  Pipelines pipelines_;
  OwnBuffer staging_;
};

}  // namespace app::vulkan
