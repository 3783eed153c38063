#include "devices/vulkan/device.hpp"
#include "tools/conformance/sharing.hpp"

namespace app::conformance {
namespace {

namespace interop = tandem::vulkan;

/// Holds what all subjects work with.
struct Fixture {
  vulkan::Device& device;
  interop::Context context;
  vulkan::OwnBuffer staging = device.allocator().host_buffer(staging_bytes);
  vulkan::OwnBuffer ballast = device.allocator().local_buffer(ballast_bytes);
};

/// A resource and its memory as a caller would make them, without the library.
class CallersOwn {
 public:
  template <class Shared>
  Shared adopt(const Fixture& fixture, const auto& info, Backing backing) {
    const auto& resource = create(fixture.device.handle(), info);
    const vk::MemoryRequirements needs = resource.getMemoryRequirements();
    const bool dedicated = backing == Backing::exported;
    const VkDeviceSize offset = dedicated ? 0 : offset_for(needs);
    const VkDeviceSize size = 2 * offset + needs.size;

    const vk::MemoryDedicatedAllocateInfo owner{.image = image_, .buffer = buffer_};
    const vk::ExportMemoryAllocateInfo exported{.pNext = dedicated ? &owner : nullptr,
                                                .handleTypes = handle_type_};
    memory_ = fixture.device.handle().allocateMemory(
        {.pNext = &exported,
         .allocationSize = size,
         .memoryTypeIndex = fixture.device.allocator().local_type(needs.memoryTypeBits)});
    resource.bindMemory(memory_, offset);
    const interop::Memory memory =
        dedicated
            ? interop::Memory::adopt(fixture.context,
                                     interop::NativeHandle{fixture.device.handle().getMemoryFdKHR(
                                         {.memory = memory_, .handleType = handle_type_})},
                                     size, interop::Allocation::dedicated)
            : interop::Memory::adopt(fixture.context, *memory_, size, interop::Allocation::plain);
    return {interop::Placement{memory, offset}, info, *resource};
  }

 private:
  const vk::raii::Buffer& create(const vk::raii::Device& device, const interop::BufferInfo& info) {
    const vk::ExternalMemoryBufferCreateInfo external{.handleTypes = handle_type_};
    return buffer_ = device.createBuffer(
               {.pNext = &external, .size = info.size, .usage = vk::BufferUsageFlags(info.usage)});
  }

  const vk::raii::Image& create(const vk::raii::Device& device, const interop::ImageInfo& info) {
    const vk::ExternalMemoryImageCreateInfo external{.handleTypes = handle_type_};
    return image_ = device.createImage({.pNext = &external,
                                        .imageType = vk::ImageType::e2D,
                                        .format = static_cast<vk::Format>(info.format),
                                        .extent = {info.extent.width, info.extent.height, 1},
                                        .mipLevels = info.levels,
                                        .arrayLayers = 1,
                                        .usage = vk::ImageUsageFlags(info.usage)});
  }

  vk::ExternalMemoryHandleTypeFlagBits handle_type_ =
      static_cast<vk::ExternalMemoryHandleTypeFlagBits>(interop::memory_handle_type());
  vk::raii::DeviceMemory memory_{nullptr};
  vk::raii::Buffer buffer_{nullptr};
  vk::raii::Image image_{nullptr};
};

/// Orders the turns of graphics and CUDA with one timeline that both sides advance, or a binary
/// semaphore each way.
class TurnSemaphores {
 public:
  TurnSemaphores(const interop::Context& context, bool binary) {
    if (binary) {
      released_ = std::make_unique<interop::Semaphore>(context);
      computed_ = std::make_unique<interop::Semaphore>(context);
    } else {
      timeline_ = std::make_unique<interop::Timeline>(context);
    }
  }

  vulkan::Signal graphics_waits() {
    return computed_ ? vulkan::Signal{computed_->to_wait()}
                     : vulkan::Signal{timeline_->handle(), turn_};
  }

  vulkan::Signal graphics_signals() {
    return released_ ? vulkan::Signal{released_->to_signal()}
                     : vulkan::Signal{timeline_->handle(), ++turn_};
  }

  interop::HandOver cuda_turn() {
    if (released_) return {*released_, *computed_};
    ++turn_;
    return {{*timeline_, turn_ - 1}, {*timeline_, turn_}};
  }

 private:
  std::unique_ptr<interop::Timeline> timeline_;
  std::unique_ptr<interop::Semaphore> released_;
  std::unique_ptr<interop::Semaphore> computed_;
  std::uint64_t turn_ = 0;
};

class Exported final : public Subject {
 public:
  Exported(Fixture& fixture, const Spec& spec)
      : fixture_(fixture), queue_(fixture.device.queue()), spec_(spec) {
    if (spec.is_buffer()) {
      buffer_ = make<interop::Buffer>(spec.buffer_info());
    } else {
      image_ = make<interop::Image>(spec.image_info(false));
    }
  }

  ~Exported() override { queue_.drain(); }

  void upload() override {
    turns_ = std::make_unique<TurnSemaphores>(fixture_.context, spec_.kind.binary_semaphores);
    const vk::Buffer staging = fixture_.staging.handle;
    constexpr auto layout = vk::ImageLayout::eTransferDstOptimal;
    queue_.record_barrier();
    if (buffer_) {
      queue_.commands().copyBuffer(staging, buffer_->handle(), vk::BufferCopy{0, 0, spec_.bytes()});
    } else {
      queue_.record_transition(image_->handle(), vk::ImageAspectFlagBits::eColor,
                               vk::ImageLayout::eUndefined, layout);
      queue_.commands().copyBufferToImage(staging, image_->handle(), layout, regions(0));
    }
    release({}, layout);
  }

  void download(std::size_t offset, std::size_t delay) override {
    const vk::Buffer staging = fixture_.staging.handle;
    constexpr auto layout = vk::ImageLayout::eTransferSrcOptimal;
    const vk::raii::CommandBuffer& commands = queue_.commands();
    fixture_.context.record_acquire(*commands, queue_.family(), {resource()},
                                    static_cast<VkImageLayout>(layout));
    queue_.record_barrier();
    if (buffer_) {
      const std::size_t half = spec_.bytes() / 2;
      commands.copyBuffer(buffer_->handle(), staging, vk::BufferCopy{0, offset, half});
      for (std::size_t done = 0; done < delay; done += ballast_bytes) {
        commands.fillBuffer(fixture_.ballast.handle, 0, std::min(delay - done, ballast_bytes), 0);
        queue_.record_barrier();
      }
      commands.copyBuffer(buffer_->handle(), staging,
                          vk::BufferCopy{half, offset + half, spec_.bytes() - half});
    } else {
      commands.copyImageToBuffer(image_->handle(), layout, staging, regions(offset));
    }
    queue_.record_host_barrier();
    release(turns_->graphics_waits(), layout);
  }

  void visit(cudaStream_t stream, const Work& work) override {
    interop::Access access(stream, {resource()}, turns_->cuda_turn());
    work(access, resource());
    access.end();
  }

 private:
  template <class Shared>
  std::unique_ptr<Shared> make(const auto& info) {
    const Backing backing = spec_.kind.backing;
    return std::make_unique<Shared>(backing == Backing::adopted || backing == Backing::exported
                                        ? own_.adopt<Shared>(fixture_, info, backing)
                                        : allocate<Shared>(fixture_.context, info, backing));
  }

  [[nodiscard]] const tandem::SharedResource& resource() const {
    return buffer_ ? static_cast<const tandem::SharedResource&>(*buffer_) : *image_;
  }

  [[nodiscard]] std::vector<vk::BufferImageCopy> regions(std::size_t offset) const {
    const bool volume = spec_.kind.shape == ObjectKind::volume;
    std::vector<vk::BufferImageCopy> all;
    for (unsigned level = 0; level < spec_.levels(); ++level) {
      const Size3 size = spec_.level_size(level);
      all.push_back(
          {.bufferOffset = offset + spec_.level_offset(level),
           .imageSubresource = {vk::ImageAspectFlagBits::eColor, level, 0, volume ? 1 : size.z},
           .imageExtent = {size.x, size.y, volume ? size.z : 1}});
    }
    return all;
  }

  void release(vulkan::Signal wait, vk::ImageLayout layout) {
    fixture_.context.record_release(*queue_.commands(), queue_.family(), {resource()},
                                    static_cast<VkImageLayout>(layout));
    // This waits far enough back to order nothing, and lets the queue reuse its command buffers.
    constexpr std::uint64_t lead = 32;
    queue_.wait_for(std::max(queue_.submit(wait, turns_->graphics_signals()), lead) - lead);
  }

  Fixture& fixture_;
  vulkan::Queue& queue_;
  Spec spec_;
  std::unique_ptr<TurnSemaphores> turns_;
  CallersOwn own_;
  std::unique_ptr<interop::Buffer> buffer_;
  std::unique_ptr<interop::Image> image_;
};

class Export final : public Sharing {
 public:
  explicit Export(Devices& devices)
      : fixture_{devices.vulkan_with_cuda(),
                 interop::Context(devices.vulkan_with_cuda().context_info())} {
    cuda_ordinal = fixture_.context.cuda_device().ordinal;
    staging = fixture_.staging.bytes;
    constexpr ObjectKind buffer = ObjectKind::buffer;
    kinds = common_kinds(
        {{.name = "2D plain, binary", .backing = Backing::plain, .binary_semaphores = true},
         {.name = "2D at offset", .backing = Backing::offset},
         {.name = "2D adopted", .backing = Backing::adopted},
         {.name = "2D adopted by handle", .backing = Backing::exported},
         {"buffer plain, binary", buffer, false, Backing::plain, {}, true},
         {"buffer at offset", buffer, false, Backing::offset},
         {"buffer adopted", buffer, false, Backing::adopted},
         {"buffer adopted by handle", buffer, false, Backing::exported}});
  }

  [[nodiscard]] bool offers(const Kind& /*kind*/, const tandem::Format& format) const override {
    return format.vulkan != 0;
  }

  std::unique_ptr<Subject> create(const Spec& spec) override {
    return std::make_unique<Exported>(fixture_, spec);
  }

  void finish() override { fixture_.device.queue().wait_for(fixture_.device.queue().submit()); }

 private:
  Fixture fixture_;
};

}  // namespace

std::unique_ptr<Sharing> open_vulkan_export(Devices& devices) {
  return std::make_unique<Export>(devices);
}

}  // namespace app::conformance
