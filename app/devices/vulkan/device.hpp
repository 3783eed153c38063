#pragma once

#include <tandem/vulkan.hpp>

#include "devices/vulkan/allocator.hpp"
#include "devices/vulkan/instance.hpp"
#include "devices/vulkan/pipelines.hpp"
#include "devices/vulkan/queue.hpp"

namespace app::vulkan {

/// A logical device with one queue. It enables the optional extensions that any backend can use.
class Device {
 public:
  Device(const Instance& instance, const Adapter& adapter);
  ~Device() { queue_.drain(); }

  [[nodiscard]] const Instance& instance() const { return instance_; }
  [[nodiscard]] const vk::raii::PhysicalDevice& physical() const { return adapter_.physical; }
  [[nodiscard]] const vk::raii::Device& handle() const { return device_; }
  [[nodiscard]] const DeviceTraits& traits() const { return traits_; }
  [[nodiscard]] const Allocator& allocator() const { return allocator_; }
  [[nodiscard]] Queue& queue() { return queue_; }
  [[nodiscard]] Pipelines& pipelines() { return pipelines_; }
  [[nodiscard]] bool enabled(std::string_view extension) const;

  /// Returns the device as the interop library takes it.
  [[nodiscard]] tandem::vulkan::ContextInfo context_info() const;
  /// Returns the CUDA device with the same UUID, which must exist.
  [[nodiscard]] int cuda_ordinal() const;

  /// Returns at least `size` mapped bytes to copy through, valid until the next call. The buffer is
  /// kept, since allocating it takes longer than moving a picture.
  [[nodiscard]] const OwnBuffer& staging(std::size_t size);

 private:
  const Instance& instance_;
  const Adapter& adapter_;
  DeviceTraits traits_;
  std::vector<const char*> extensions_;
  vk::raii::Device device_;
  Allocator allocator_{*instance_.handle(), *adapter_.physical, device_};
  Queue queue_;
  Pipelines pipelines_;
  OwnBuffer staging_;
};

}  // namespace app::vulkan
