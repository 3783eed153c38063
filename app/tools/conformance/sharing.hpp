#pragma once

// The interface between the conformance checks and the three ways of sharing that they check.

#include <tandem/format.hpp>
#include <tandem/vulkan.hpp>

#include "devices/devices.hpp"
#include "plan/device_traits.hpp"

namespace app::conformance {

/// The kernel that moves texels knows these by number.
enum class ObjectKind { buffer, plane, volume, array, cube, rectangle, renderbuffer };

/// Where a Vulkan resource's memory comes from.
enum class Backing { dedicated, plain, offset, adopted, exported };

/// A row of the matrix.
struct Kind {
  std::string name;
  ObjectKind shape = ObjectKind::plane;
  bool mipmapped = false;
  Backing backing = Backing::dedicated;
  tandem::Usage usage = tandem::Usage::read_write;
  bool binary_semaphores = false;
  bool separate_faces = false;
};

/// One resource. Its bytes are all its levels, tightly packed. A buffer is a single row.
struct Spec {
  Kind kind;
  const tandem::Format& format;
  Size3 size;

  [[nodiscard]] bool is_buffer() const { return kind.shape == ObjectKind::buffer; }
  [[nodiscard]] unsigned levels() const;
  [[nodiscard]] Size3 level_size(unsigned level) const;
  [[nodiscard]] std::size_t level_offset(unsigned level) const;
  [[nodiscard]] std::size_t bytes() const { return level_offset(levels()); }
  /// These describe the resource to Vulkan, with the usage that copies need.
  [[nodiscard]] tandem::vulkan::BufferInfo buffer_info() const;
  [[nodiscard]] tandem::vulkan::ImageInfo image_info(bool for_opengl) const;
};

using Work = std::function<void(const tandem::Access&, const tandem::SharedResource&)>;

/// A shared resource. Graphics and CUDA take turns with it, starting with one upload(). Nothing
/// here blocks the host, so only the library's hand-over orders the turns.
class Subject {
 public:
  virtual ~Subject() = default;

  /// Graphics fills it from the start of the staging memory.
  virtual void upload() = 0;
  /// Graphics copies it to the staging memory at `offset`. Between a buffer's halves it clears
  /// `delay` bytes of other memory, `ballast_bytes` at a time.
  virtual void download(std::size_t offset, std::size_t delay) = 0;
  /// Hands the resource to CUDA, queues `work`, and hands it back.
  virtual void visit(cudaStream_t stream, const Work& work) = 0;
};

inline constexpr std::size_t staging_bytes = 16 << 20;
inline constexpr std::size_t ballast_bytes = 32 << 20;

/// One way of sharing. It must outlive its subjects.
class Sharing {
 public:
  virtual ~Sharing() = default;

  /// Tells whether images of this kind and format can be shared in this way.
  [[nodiscard]] virtual bool offers(const Kind& kind, const tandem::Format& format) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Subject> create(const Spec& spec) = 0;

  /// Waits for graphics.
  virtual void finish() = 0;

  int cuda_ordinal = 0;
  std::vector<Kind> kinds;
  /// A stream of frames uses this many buffers in turn.
  unsigned ring_size = 3;
  /// Graphics copies from and to this host memory.
  std::span<std::byte> staging;
};

/// Each throws the reason if it cannot work here.
std::unique_ptr<Sharing> open_gl_registration(Devices& devices);
std::unique_ptr<Sharing> open_gl_import(Devices& devices);
std::unique_ptr<Sharing> open_vulkan_export(Devices& devices);

/// Returns a buffer and the four shapes that every API has, without and with mip levels; then
/// `more`.
std::vector<Kind> common_kinds(std::initializer_list<Kind> more);

const tandem::Format& format_named(std::string_view name);

/// Returns the offset of a resource that shares its memory: it is aligned, and well above 0.
inline VkDeviceSize offset_for(const VkMemoryRequirements& needs) {
  return ((1 << 20) / needs.alignment + 3) * needs.alignment;
}

/// Has the library make a resource, with any backing but the adopted ones.
template <class Shared>
Shared allocate(const tandem::vulkan::Context& context, const auto& info, Backing backing) {
  using tandem::vulkan::Allocation;
  if (backing != Backing::offset)
    return {context, info, backing == Backing::plain ? Allocation::plain : Allocation::dedicated};
  const VkMemoryRequirements needs = Shared::requirements(context, info);
  const VkDeviceSize offset = offset_for(needs);
  const tandem::vulkan::Memory memory(context, 2 * offset + needs.size, needs.memoryTypeBits);
  return {tandem::vulkan::Placement{memory, offset}, info};
}

}  // namespace app::conformance
