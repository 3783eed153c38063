#pragma once

#include <map>
#include <memory>

#include "devices/run_setup.hpp"

namespace app {

class Devices;

/// Keeps each device's import of one ExternalMemory, however often Backend::fill() copies from it.
/// It must be destroyed before the devices.
class ImportCache {
 public:
  /// Returns the device's import of the memory. If none is kept, it is made from `arguments`.
  template <class Import, class... Arguments>
  static std::shared_ptr<Import> get(const ExternalMemory& memory, const void* device,
                                     Arguments&&... arguments) {
    std::shared_ptr<void> unkept;
    std::shared_ptr<void>& import = memory.cache ? memory.cache->by_device_[device] : unkept;
    if (!import) import = std::make_shared<Import>(std::forward<Arguments>(arguments)...);
    return std::static_pointer_cast<Import>(import);
  }

 private:
  std::map<const void*, std::shared_ptr<void>> by_device_;
};

/// Returns how many bytes Backend::fill() copies. A buffer may be longer than its source.
inline std::size_t filled_bytes(const Resource& resource, const ExternalMemory& source) {
  return std::min(resource.bytes(), source.size - source.offset);
}

/// Copies the start of the memory to the host, through Vulkan on the GPU that holds it.
void download(Devices& devices, const ExternalMemory& source, std::span<std::byte> bytes);

}  // namespace app
