// Times a frame through the library against the same driver calls made directly. A frame is a
// 256-thread kernel that writes a shared buffer, and a graphics copy that reads it. The two take
// turns in short batches, so that both meet the same clocks.

#include "devices/vulkan/device.hpp"
#include "tools/conformance/gl_objects.hpp"

#include <EGL/egl.h>
#include <cuda_gl_interop.h>
#include <tandem/gl.hpp>
#include <tandem/gl_external.hpp>

#include <chrono>
#include <format>

#include "devices/vulkan/device.hpp"
#include "gl/context.hpp"
#include "tools/conformance/kernels.hpp"
#include "vulkan/semaphore.hpp"

namespace {

using namespace app::conformance;
namespace interop = tandem::vulkan;
using tandem::check;
using Frame = std::function<void()>;

constexpr std::size_t bytes = stamp_words * sizeof(unsigned);

void compare(std::string_view backend_info, const Frame& direct, const Frame& library,
             const Frame& finish) {
  constexpr int batches = 21;
  constexpr int frames = 200;
  const auto time = [&](const Frame& frame) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < frames; ++i) frame();
    finish();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
               .count() /
           frames;
  };
  std::array<std::array<double, batches>, 2> times{};
  for (int batch = 0; batch < batches; ++batch) {
    times[0].at(batch) = time(direct);
    times[1].at(batch) = time(library);
  }
  for (auto& each : times) std::ranges::sort(each);
  const double base = times[0][batches / 2];
  const double own = times[1][batches / 2];
  std::cout << std::format("{:<28}{:>10.1f}{:>12.1f}{:>+9.2f}%\n", backend_info, base, own,
                           100 * (own / base - 1));
}

/// CUDA's turn between two semaphores, without the library's Access.
void visit_directly(const Kernels& kernels, unsigned* words, const auto& wait, const auto& signal,
                    std::uint64_t value) {
  cudaExternalSemaphore_t before = interop::detail::Internals::state(wait)->imported.get();
  cudaExternalSemaphore_t after = interop::detail::Internals::state(signal)->imported.get();
  cudaExternalSemaphoreWaitParams waiting{};
  cudaExternalSemaphoreSignalParams signalling{};
  waiting.params.fence.value = signalling.params.fence.value = value;
  check(cudaWaitExternalSemaphoresAsync(&before, &waiting, 1, kernels.stream()));
  kernels.stamp(kernels.stream(), words, 1, 0);
  check(cudaSignalExternalSemaphoresAsync(&after, &signalling, 1, kernels.stream()));
}

template <class Access>
void visit(const Kernels& kernels, const tandem::SharedBuffer& buffer, const auto&... hand_over) {
  Access access(kernels.stream(), {buffer}, hand_over...);
  kernels.stamp(access.stream(), access.template span<unsigned>(buffer).data(), 1, 0);
  access.end();
}

unsigned* words_of(const interop::Buffer& buffer) {
  const auto none = interop::SyncPoint::none();
  return interop::Access(nullptr, {buffer}, {none, none}).span<unsigned>(buffer).data();
}

using GlName = app::gl::Object;

struct GlBuffer : GlName {
  GlBuffer() : GlName(GL_BUFFER) { glNamedBufferStorage(name(), bytes, nullptr, 0); }
  void read(const GlName& source) const {
    glCopyNamedBufferSubData(source.name(), name(), 0, 0, bytes);
  }
};

void time_registration(const Kernels& kernels) {
  const GlBuffer reader;
  const GlBuffer own;
  const GlBuffer raw;
  const tandem::gl::Buffer shared(own.name());
  tandem::CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registered;
  check(cudaGraphicsGLRegisterBuffer(registered.put(), raw.name(), cudaGraphicsRegisterFlagsNone));
  const auto direct = [&] {
    cudaGraphicsResource_t resource = registered.get();
    void* words = nullptr;
    std::size_t size = 0;
    check(cudaGraphicsMapResources(1, &resource, kernels.stream()));
    check(cudaGraphicsResourceGetMappedPointer(&words, &size, resource));
    kernels.stamp(kernels.stream(), static_cast<unsigned*>(words), 1, 0);
    check(cudaGraphicsUnmapResources(1, &resource, kernels.stream()));
    reader.read(raw);
  };
  const auto library = [&] {
    visit<tandem::gl::Access>(kernels, shared);
    reader.read(own);
  };
  compare("GL map and unmap", direct, library, glFinish);
}

void time_import(const Kernels& kernels, const interop::Context& context) {
  const GlBuffer reader;
  const interop::Buffer buffer(context, {bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT});
  const GlName name(GL_BUFFER);
  const tandem::gl::Import imported(buffer, name.name());
  const std::array<interop::Semaphore, 2> semaphores{interop::Semaphore(context),
                                                     interop::Semaphore(context)};
  const tandem::gl::ImportedSemaphore released(semaphores[0]);
  const tandem::gl::ImportedSemaphore computed(semaphores[1]);
  std::array<GLuint, 2> raw{};
  glGenSemaphoresEXT(2, raw.data());
  const std::shared_ptr<void> owner(nullptr, [&](void*) { glDeleteSemaphoresEXT(2, raw.data()); });
  for (std::size_t i = 0; i < raw.size(); ++i) {
    auto handle = interop::detail::Internals::state(semaphores.at(i))->export_handle();
    tandem::gl::detail::check_gl(handle.import_gl_semaphore(eglGetProcAddress, raw.at(i)),
                                 "import a semaphore");
  }
  const auto direct = [&, words = words_of(buffer), listed = name.name()] {
    glSignalSemaphoreEXT(raw[0], 1, &listed, 0, nullptr, nullptr);
    visit_directly(kernels, words, semaphores[0], semaphores[1], 0);
    glWaitSemaphoreEXT(raw[1], 1, &listed, 0, nullptr, nullptr);
    reader.read(name);
  };
  const auto library = [&] {
    released.signal({imported});
    visit<interop::Access>(kernels, buffer, interop::HandOver{semaphores[0], semaphores[1]});
    computed.wait({imported});
    reader.read(name);
  };
  compare("GL import, semaphores", direct, library, glFinish);
}

void time_timelines(const Kernels& kernels, const interop::Context& context,
                    app::vulkan::Queue& queue) {
  const interop::Buffer buffer(
      context, {bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  const interop::Timeline released(context);
  const interop::Timeline computed(context);
  std::uint64_t frame = 0;
  const auto graphics = [&](const auto& acquire, const auto& release) {
    acquire();
    queue.commands().copyBuffer(buffer.handle(), buffer.handle(), vk::BufferCopy{0, 512, 512});
    release();
    const std::uint64_t submission =
        queue.submit({computed.handle(), frame}, {released.handle(), frame + 1});
    queue.wait_for(std::max<std::uint64_t>(submission, 8) - 8);
    ++frame;
  };
  const auto transfer = [&, handle = buffer.handle()](std::uint32_t from, std::uint32_t to) {
    constexpr auto all = vk::PipelineStageFlagBits::eAllCommands;
    constexpr auto any = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite;
    vk::BufferMemoryBarrier barrier{.srcQueueFamilyIndex = from,
                                    .dstQueueFamilyIndex = to,
                                    .buffer = handle,
                                    .size = vk::WholeSize};
    (to == vk::QueueFamilyExternal ? barrier.srcAccessMask : barrier.dstAccessMask) = any;
    queue.commands().pipelineBarrier(all, all, {}, {}, barrier, {});
  };
  const auto direct = [&, words = words_of(buffer)] {
    graphics([&] { transfer(vk::QueueFamilyExternal, queue.family()); },
             [&] { transfer(queue.family(), vk::QueueFamilyExternal); });
    visit_directly(kernels, words, released, computed, frame);
  };
  const auto library = [&] {
    graphics([&] { context.record_acquire(*queue.commands(), queue.family(), {buffer}); },
             [&] { context.record_release(*queue.commands(), queue.family(), {buffer}); });
    visit<interop::Access>(kernels, buffer,
                           interop::HandOver{{released, frame}, {computed, frame}});
  };
  compare("Vulkan timelines", direct, library, [&] { computed.wait(frame); });
  queue.drain();
}

}  // namespace

int main() try {
  app::Devices devices({});
  const interop::Context context(devices.vulkan_with_cuda().context_info());
  const auto opengl = app::gl::open_compatibility_context(devices.gl());
  const Kernels kernels(context.cuda_device().ordinal);
  std::cout << std::format("{}\n{:<28}{:>10}{:>12}{:>10}\n", context.cuda_device().name,
                           "median µs per frame", "direct", "library", "cost");
  time_registration(kernels);
  time_import(kernels, context);
  time_timelines(kernels, context, devices.vulkan_with_cuda().queue());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
