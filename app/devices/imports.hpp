#pragma once

#include <map>
#include <memory>

#include "devices/run_setup.hpp"

namespace app {

class Devices;

/// While this lives, each device imports the memory behind a descriptor only once, however often
/// Backend::fill() copies from it. It must be destroyed before the descriptor is closed, and before
/// the devices. Only the thread that fills may use it.
class ImportCache {
 public:
  explicit ImportCache(int descriptor) : descriptor_(descriptor) { all()[descriptor]; }
  ImportCache(const ImportCache&) = delete;
  ImportCache& operator=(const ImportCache&) = delete;
  ~ImportCache() { all().erase(descriptor_); }

  /// Returns the device's import of the memory. If none is kept, it is made from `arguments`.
  template <class Import, class... Arguments>
  static std::shared_ptr<Import> get(const ExternalMemory& memory, const void* device,
                                     Arguments&&... arguments) {
    std::shared_ptr<void> unkept;
    const auto cache = all().find(memory.descriptor);
    std::shared_ptr<void>& import = cache == all().end() ? unkept : cache->second[device];
    if (!import) import = std::make_shared<Import>(std::forward<Arguments>(arguments)...);
    return std::static_pointer_cast<Import>(import);
  }

 private:
  /// Returns the imports by descriptor, and then by device.
  static std::map<int, std::map<const void*, std::shared_ptr<void>>>& all() {
    static std::map<int, std::map<const void*, std::shared_ptr<void>>> imports;
    return imports;
  }

  int descriptor_;
};

/// Returns how many bytes Backend::fill() copies. A buffer may be longer than its source.
inline std::size_t filled_bytes(const Resource& resource, const ExternalMemory& source) {
  return std::min(resource.bytes(), source.size - source.offset);
}

/// Copies the start of the memory to the host, through Vulkan on the GPU that holds it.
void download(Devices& devices, const ExternalMemory& source, std::span<std::byte> bytes);

}  // namespace app
