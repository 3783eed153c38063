#include <tandem/gl_external.hpp>

#include "devices/vulkan/device.hpp"
#include "kernels.hpp"
#include "support.hpp"
#include "tools/conformance/descriptors.hpp"
#include "tools/conformance/gl_objects.hpp"
#include "vulkan/timeline_tracker.hpp"

namespace tandem::test {
namespace {

using namespace tandem::vulkan;
using app::conformance::count_open_descriptors;
using vulkan::detail::Internals;

constexpr BufferInfo small_buffer{4096, VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
constexpr ImageInfo small_image{VK_FORMAT_R8G8B8A8_UNORM, {33, 17, 1}, VK_IMAGE_USAGE_SAMPLED_BIT};

/// A Vulkan device of the test's own, so that the validation layer reports what leaks from it.
class Vulkan : public testing::Test {
 protected:
  void TearDown() override {
    device.reset();
    EXPECT_EQ(devices().log().count(), complaints_);
  }

  [[nodiscard]] ContextInfo info() const {
    return {loader.instance, *adapter.physical, *device->handle(), vkGetInstanceProcAddr};
  }

  /// Without CUDA it skips the device match, so everything up to the import still runs.
  [[nodiscard]] Context context() const {
    if (why_no_cuda().empty()) return Context(info());
    return Internals::context(std::make_shared<vulkan::detail::Device>(info(), CudaDevice{}));
  }

  const app::vulkan::Instance& instance = devices().vulkan_instance();
  const app::vulkan::Adapter& adapter = instance.adapters().front();
  const vulkan::detail::Loader loader{*instance.handle(), vkGetInstanceProcAddr};
  std::unique_ptr<app::vulkan::Device> device =
      std::make_unique<app::vulkan::Device>(instance, adapter);

 private:
  unsigned complaints_ = devices().log().count();
};

TEST_F(Vulkan, MatchesDevicesByUuidAlone) {
  VkPhysicalDevice physical = *adapter.physical;
  const std::array cuda{CudaDevice{0, adapter.name, {1}}, CudaDevice{1, "twin", adapter.uuid}};
  const std::vector<DevicePair> pairs = vulkan::detail::match(loader, {&physical, 1}, cuda);
  ASSERT_EQ(pairs.size(), 1U);
  EXPECT_EQ(pairs.front().physical_device, physical);
  EXPECT_EQ(pairs.front().cuda.ordinal, 1);

  for (const Uuid& listed : {adapter.uuid, cuda.front().uuid}) {
    EXPECT_REFUSED(vulkan::detail::match(loader, {&physical, 1}, std::span(cuda).first(1)),
                   device_mismatch, to_string(listed));
  }
}

TEST_F(Vulkan, NamesAnExtensionThatWasNotEnabled) {
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{.queueCount = 1, .pQueuePriorities = &priority};
  const vk::raii::Device bare =
      adapter.physical.createDevice(vk::DeviceCreateInfo{}.setQueueCreateInfos(queue));
  ContextInfo without = info();
  without.device = *bare;
  EXPECT_REFUSED(vulkan::detail::Device(without, {}), missing_feature,
                 required_device_extensions().front());
  EXPECT_REFUSED(Context(ContextInfo{}), invalid_argument, "get_instance_proc_addr");
}

TEST_F(Vulkan, RefusesInconsistentDescriptions) {
  const auto changed = [](auto change) {
    ImageInfo image = small_image;
    change(image);
    return image;
  };
  const Context shared = context();
  EXPECT_REFUSED(Buffer(shared, {}), invalid_argument, "size above 0");
  EXPECT_REFUSED(Image(shared, changed([](auto& i) { i.extent.depth = 0; })), invalid_argument,
                 "all three axes");
  EXPECT_REFUSED(Image(shared, changed([](auto& i) { i.shape = Shape::cube; })), invalid_argument,
                 "square");
  EXPECT_REFUSED(Image(shared, changed([](auto& i) { i.layers = 2; })), invalid_argument,
                 "Shape::array");
  EXPECT_REFUSED(Image(shared, changed([](auto& i) { i.levels = 7; })), invalid_argument,
                 "mip chain");
  EXPECT_REFUSED(Image(shared, changed([](auto& i) { i.extent.width = 1 << 20; })),
                 invalid_argument, "too large");
}

TEST_F(Vulkan, LeaksNothingWhenCudaRefusesAnExport) {
  if (why_no_cuda().empty()) SKIP_INAPPLICABLE() << "it needs CUDA_VISIBLE_DEVICES to be empty";
  const Context shared = context();
  // A driver may open descriptors of its own on first use.
  EXPECT_REFUSED(Buffer(shared, small_buffer), cuda_call, "import memory");
  const std::ptrdiff_t before = count_open_descriptors();
  EXPECT_REFUSED(Buffer(shared, small_buffer), cuda_call, "import memory");
  EXPECT_REFUSED(Image(shared, small_image, Allocation::plain), cuda_call, "import memory");
  EXPECT_REFUSED(Memory(shared, 4096), cuda_call, "import memory");
  EXPECT_EQ(count_open_descriptors(), before);
}

TEST_F(Vulkan, ClosesAnAdoptedHandleWhateverGoesWrong) {
  const Context shared = context();
  const auto adopt = [&](VkDeviceSize size) {
    const NativeHandle handle{app::conformance::open_unrelated_descriptor()};
    return Memory::adopt(shared, handle, size, Allocation::plain);
  };
  EXPECT_REFUSED(adopt(4096), cuda_call, "import memory");  // CUDA opens its own on first use.
  const std::ptrdiff_t before = count_open_descriptors();
  EXPECT_REFUSED(adopt(4096), cuda_call, "import memory");
  EXPECT_REFUSED(adopt(0), invalid_argument, "size above 0");
  EXPECT_EQ(count_open_descriptors(), before);
}

TEST_F(Vulkan, RefusesPlacementsThatDoNotFit) {
  SKIP_WITHOUT_CUDA();
  const Memory memory(context(), 8192);
  EXPECT_REFUSED(Buffer({memory, 1}, small_buffer), invalid_argument, "misaligned");
  EXPECT_REFUSED(Buffer({memory, 8192}, small_buffer), invalid_argument, "do not fit");
  const Buffer low({memory, 0}, small_buffer);
  const Buffer high({memory, 4096}, small_buffer);
  const vulkan::Access access(nullptr, {low, high}, {SyncPoint::none(), SyncPoint::none()});
  EXPECT_EQ(access.span<char>(high).data() - access.span<char>(low).data(), 4096);
}

TEST_F(Vulkan, RefusesSemaphoresOutOfOrder) {
  SKIP_WITHOUT_CUDA();
  const Context shared = context();
  const Buffer buffer(shared, small_buffer);
  const Timeline timeline(shared);
  const Semaphore binary(shared);
  const SyncPoint none = SyncPoint::none();
  EXPECT_REFUSED(vulkan::Access(nullptr, {buffer}, {binary, none}), out_of_order, "signal first");
  EXPECT_REFUSED(vulkan::Access(nullptr, {buffer}, {binary, binary}), out_of_order, "one for each");
  EXPECT_REFUSED(vulkan::Access(nullptr, {buffer}, {{timeline, 2}, {timeline, 2}}), out_of_order,
                 "higher value");
  vulkan::Access(nullptr, {buffer}, {none, {timeline, 5}}).end();
  EXPECT_REFUSED(vulkan::Access(nullptr, {buffer}, {none, {timeline, 4}}), out_of_order,
                 "4 follows 5");

  vulkan::Access outer(nullptr, {}, {none, {timeline, 6}});
  vulkan::Access(nullptr, {}, {none, {timeline, 7}}).end();
  EXPECT_REFUSED(outer.end(), out_of_order, "6 follows 7");
  shared.synchronize(nullptr);
  EXPECT_EQ(timeline.value(), 7U);

  vulkan::Access(nullptr, {}, {{timeline, 9}, none}).end();
  EXPECT_REFUSED(vulkan::Access(nullptr, {}, {none, {timeline, 9}}), out_of_order,
                 "after waiting for 9");
  shared.cancel_waits();
}

/// The library's bookkeeping on a plain timeline, with the test in CUDA's place.
class LateSignals : public Vulkan {
 protected:
  void SetUp() override {
    ContextInfo impatient = info();
    impatient.timeout = std::chrono::milliseconds(20);
    library = std::make_unique<vulkan::detail::Device>(impatient, CudaDevice{});
    timeline = make_timeline();
    tracker = std::make_unique<vulkan::detail::TimelineTracker>(*library, *timeline);
  }

  void TearDown() override {
    tracker.reset();
    timeline.clear();
    Vulkan::TearDown();
  }

  [[nodiscard]] vk::raii::Semaphore make_timeline() const {
    const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
    return device->handle().createSemaphore({.pNext = &type});
  }

  void signal(vk::Semaphore semaphore, std::uint64_t value) const {
    device->handle().signalSemaphore({.semaphore = semaphore, .value = value});
  }

  void destroy_something() {
    library->destroy_when_idle([this] { ++destroyed; });
  }

  std::unique_ptr<vulkan::detail::Device> library;
  vk::raii::Semaphore timeline{nullptr};
  std::unique_ptr<vulkan::detail::TimelineTracker> tracker;
  int destroyed = 0;
};

TEST_F(LateSignals, PostponeDestructionAndAreNeverSignalledFromTheHost) {
  tracker->add_wait(1);
  destroy_something();
  destroy_something();
  EXPECT_THAT(library->await_signals(), testing::Optional(testing::HasSubstr("value 1,")));
  EXPECT_EQ(tracker->value(), 0U);
  EXPECT_EQ(destroyed, 0);

  device->queue().wait_for(device->queue().submit({}, {*timeline, 1}));
  EXPECT_EQ(library->await_signals(), std::nullopt);
  destroy_something();
  EXPECT_EQ(destroyed, 3);
}

TEST_F(LateSignals, AreCancelledOnceTheirTimelineIsDestroyed) {
  const vk::raii::Semaphore other = make_timeline();
  vulkan::detail::TimelineTracker other_tracker(*library, *other);
  tracker->add_wait(7);
  other_tracker.add_wait(3);
  tracker->abandoned = true;
  destroy_something();
  EXPECT_EQ(tracker->value(), 7U);
  EXPECT_EQ(other_tracker.value(), 0U);
  EXPECT_EQ(destroyed, 0);

  library->close();
  EXPECT_EQ(other_tracker.value(), 3U);
  EXPECT_EQ(destroyed, 1);
}

TEST_F(LateSignals, ACancelledWaitNeverOvertakesASignalThatCudaHasPending) {
  constexpr std::uint64_t last = 400;
  for (std::uint64_t value = 1; value < last; value += 2) {
    tracker->add_wait(value);
    tracker->add_signal(value + 1);
  }
  for (std::uint64_t value = 1; value < last; value += 2) {
    ASSERT_TRUE(tracker->cancel_next_wait());
    ASSERT_FALSE(tracker->cancel_next_wait());
    ASSERT_EQ(tracker->value(), value);
    signal(timeline, value + 1);
  }
  EXPECT_TRUE(library->cancel_waits());
}

TEST_F(Vulkan, SignalsDuringUnwindingAndAllocatesNothing) {
  SKIP_WITHOUT_CUDA();
  const Context shared = context();
  const Image image(shared, small_image);
  const Timeline timeline(shared);
  const auto frame = [&](std::uint64_t number, bool interrupted) {
    const vulkan::Access access(nullptr, {image}, {{timeline, number - 1}, {timeline, number}});
    if (interrupted) throw std::logic_error("interrupted");
    paint(access.surface<uchar4>(image));
    return access.texture<float4>(image);
  };
  EXPECT_FLOAT_EQ(sample(frame(1, false), 0.99F, 0, 0).x, 32.0F / 255);
  const std::size_t allocations = allocation_count();
  frame(2, false);
  EXPECT_EQ(allocation_count(), allocations);
  EXPECT_THROW(frame(3, true), std::logic_error);
  timeline.wait(3);
  EXPECT_EQ(timeline.value(), 3U);
}

TEST_F(Vulkan, GathersFourTexelsOfAPlane) {
  ImageInfo wanted = small_image;
  wanted.gather = true;
  wanted.shape = Shape::array;
  EXPECT_REFUSED(Image(context(), wanted), invalid_argument, "Shape::plane for gather");
  SKIP_WITHOUT_CUDA();
  wanted.shape = Shape::plane;
  const Image image(context(), wanted);
  const vulkan::Access access(nullptr, {image}, {SyncPoint::none(), SyncPoint::none()});
  paint(access.surface<uchar4>(image));
  const float4 reds = gather(access.texture<float4>(image), 5.0F / 33, 0.5F);
  EXPECT_THAT((std::array{255 * reds.x, 255 * reds.y, 255 * reds.z, 255 * reds.w}),
              testing::Pointwise(testing::FloatNear(0.01F), std::array{4, 5, 5, 4}));
}

TEST_F(Vulkan, SamplesACubeWhole) {
  SKIP_WITHOUT_CUDA();
  const Image cube(context(),
                   {VK_FORMAT_R32G32B32A32_SFLOAT, {1, 1, 1}, small_image.usage, Shape::cube});
  const vulkan::Access access(nullptr, {cube}, {SyncPoint::none(), SyncPoint::none()});
  std::array<float4, 6> faces{};
  faces.back().x = 15;
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {faces.data(), sizeof(float4), 1, 1};
  copy.dstArray = access.array(cube);
  copy.extent = {1, 1, faces.size()};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));
  EXPECT_EQ(sample_cube(access.texture<float4>(cube)).x, 15);
}

TEST_F(Vulkan, ResourcesOutliveAClosedContextAndItsDevice) {
  SKIP_WITHOUT_CUDA();
  Context shared = context();
  const Buffer buffer(shared, small_buffer);
  const Image image(shared, small_image);
  const Timeline timeline(shared);
  shared.close();
  device.reset();
  EXPECT_REFUSED(buffer.handle(), no_current_context, "closed");
  EXPECT_REFUSED(timeline.value(), no_current_context, "closed");
  EXPECT_REFUSED(vulkan::Access(nullptr, {image}, {SyncPoint::none(), SyncPoint::none()}),
                 no_current_context, "closed");
}

TEST_F(Vulkan, OpenGlImportSaysWhatItLacks) {
  const auto opengl = app::gl::open_compatibility_context(devices().gl());
  if (GLAD_GL_EXT_semaphore_fd == 0) {
    EXPECT_REFUSED(gl::require_import_support(context()), missing_feature, "has no GL_EXT_");
  }
  glEnable(GL_NONE);
  EXPECT_REFUSED(gl::require_import_support(context()), gl_call, "earlier OpenGL call");
  opengl->release();
  EXPECT_REFUSED(gl::require_import_support(context()), no_current_context, "make it current");
}

TEST_F(Vulkan, OpenGlImportsEveryFormatThatItHasInEveryShape) {
  SKIP_WITHOUT_CUDA();
  devices().gl();
  const Context shared = context();
  for (const Format& format : formats()) {
    if (format.vulkan == 0 || format.gl == 0) continue;
    for (const auto& [shape, target] : {std::pair{Shape::plane, GL_TEXTURE_2D},
                                        {Shape::volume, GL_TEXTURE_3D},
                                        {Shape::array, GL_TEXTURE_2D_ARRAY},
                                        {Shape::cube, GL_TEXTURE_CUBE_MAP}}) {
      const Image image(shared, {.format = static_cast<VkFormat>(format.vulkan),
                                 .extent = {8, 8, 1},
                                 .shape = shape,
                                 .for_opengl = true});
      const app::gl::Object texture(static_cast<GLenum>(target));
      ASSERT_NO_THROW(gl::Import(image, texture.name())) << format.name << ", target " << target;
    }
  }
}

TEST_F(Vulkan, OpenGlImportRefusesMisuse) {
  SKIP_WITHOUT_CUDA();
  const auto opengl = app::gl::open_compatibility_context(devices().gl());
  const Context shared = context();
  const app::gl::Object volume(GL_TEXTURE_3D);
  EXPECT_REFUSED(gl::Import(Image(shared, small_image), volume.name()), invalid_argument,
                 "for_opengl");
  ImageInfo importable = small_image;
  importable.for_opengl = true;
  EXPECT_REFUSED(gl::Import(Image(shared, importable), volume.name()), invalid_argument,
                 "the target of the image's shape");
  const Semaphore semaphore(shared);
  EXPECT_REFUSED(gl::ImportedSemaphore(semaphore).wait({}), out_of_order, "signal first");
}

}  // namespace
}  // namespace tandem::test
