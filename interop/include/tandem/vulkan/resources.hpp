#pragma once

#include <tandem/vulkan/context.hpp>

namespace tandem::vulkan {

namespace detail {
struct MemoryState;
}

/// Whether an allocation is made for one resource alone, with VkMemoryDedicatedAllocateInfo.
enum class Allocation { dedicated, plain };

/// What this system exports memory as: on Linux, an opaque file descriptor.
enum class NativeHandle : std::intptr_t {};

/// The handle type to declare on memory and resources that the library will adopt.
VkExternalMemoryHandleTypeFlagBits memory_handle_type();

/// A Vulkan allocation that CUDA has imported. Resources placed in it keep it alive.
class Memory {
 public:
  /// A plain device-local allocation, of one of the memory types in `type_bits`.
  Memory(const Context& context, VkDeviceSize size, std::uint32_t type_bits = ~0U);

  /// Imports the caller's exportable memory, which the caller still frees, afterwards. `size` is
  /// its whole allocationSize.
  static Memory adopt(const Context& context, VkDeviceMemory memory, VkDeviceSize size,
                      Allocation allocation);

  /// Imports memory that the caller has exported. The handle is no longer the caller's, even if
  /// this throws. Only adopted resources can be placed in it.
  static Memory adopt(const Context& context, NativeHandle handle, VkDeviceSize size,
                      Allocation allocation);

 private:
  friend struct detail::Internals;
  explicit Memory(std::shared_ptr<detail::MemoryState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::MemoryState> state_;
};

struct Placement {
  const Memory& memory;
  VkDeviceSize offset = 0;
};

struct BufferInfo {
  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;
};

/// A device-local VkBuffer that CUDA has imported.
class Buffer : public SharedBuffer {
 public:
  Buffer(const Context& context, const BufferInfo& info,
         Allocation allocation = Allocation::dedicated);
  /// Within a larger allocation. requirements() gives the size and alignment to plan for.
  Buffer(const Placement& placement, const BufferInfo& info);
  /// The caller's own buffer, already bound at `placement`. The caller still destroys it.
  Buffer(const Placement& placement, const BufferInfo& info, VkBuffer adopted);

  static VkMemoryRequirements requirements(const Context& context, const BufferInfo& info);

  [[nodiscard]] VkBuffer handle() const;
};

enum class Shape { plane, volume, array, cube };

struct ImageInfo {
  VkFormat format = VK_FORMAT_UNDEFINED;  ///< See tandem/format.hpp.
  VkExtent3D extent{};                    ///< The depth is 1 unless it is a volume.
  VkImageUsageFlags usage = 0;
  Shape shape = Shape::plane;
  std::uint32_t layers = 1;  ///< Of an array. A cube always has 6.
  std::uint32_t levels = 1;
  /// Adds the flags that OpenGL needs to import it; see tandem/gl_external.hpp.
  bool for_opengl = false;
  /// Lets kernels give a texture's handle to tex2Dgather. Only for a plane.
  bool gather = false;
};

/// A device-local, optimally tiled VkImage that CUDA has imported. It starts in layout UNDEFINED.
/// The constructors are those of Buffer.
class Image : public SharedImage {
 public:
  Image(const Context& context, const ImageInfo& info,
        Allocation allocation = Allocation::dedicated);
  Image(const Placement& placement, const ImageInfo& info);
  Image(const Placement& placement, const ImageInfo& info, VkImage adopted);

  static VkMemoryRequirements requirements(const Context& context, const ImageInfo& info);

  [[nodiscard]] VkImage handle() const;
};

}  // namespace tandem::vulkan
