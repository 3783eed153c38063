#include "devices/vulkan/device.hpp"
#include "tools/conformance/checks.hpp"
#include "tools/conformance/descriptors.hpp"

namespace app::conformance {
namespace {

namespace interop = tandem::vulkan;
using tandem::ErrorCode;

/// Returns 0 if `action` throws `code` with `words` in its message, and otherwise 1.
double misses(ErrorCode code, std::string_view words, const std::function<void()>& action) {
  try {
    action();
  } catch (const tandem::Error& error) {
    if (error.code() != code || std::string_view(error.what()).find(words) == std::string::npos)
      throw;
    return 0;
  }
  return 1;
}

std::vector<Measure> fail_imports(const interop::Context& context) {
  const std::ptrdiff_t descriptors = count_open_descriptors();
  double accepted = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    accepted += misses(ErrorCode::cuda_call, "import memory", [&] {
      interop::Memory::adopt(context, interop::NativeHandle{open_unrelated_descriptor()}, 1 << 20,
                             interop::Allocation::plain);
    });
  }
  return {{"accepted", accepted},
          {"descriptors gained", static_cast<double>(count_open_descriptors() - descriptors)}};
}

std::vector<Measure> lose_signals(const interop::Context& context, cudaStream_t stream) {
  const interop::Timeline timeline(context);
  const auto await = [&](std::uint64_t value) {
    interop::Access(stream, {}, {.wait = {timeline, value}, .signal = {timeline, value + 1}}).end();
  };
  const double on_host = misses(ErrorCode::timeout, "value 7,", [&] { timeline.wait(7); });
  await(41);
  await(43);
  const double on_stream =
      misses(ErrorCode::timeout, "value 41,", [&] { context.synchronize(stream); });
  const auto signalled_early = static_cast<double>(timeline.value());
  context.cancel_waits();
  context.synchronize(stream);
  await(99);  // This is left for the timeline's destructor, which must return too.
  return {{"host timeouts missed", on_host},
          {"stream timeouts missed", on_stream},
          {"value after the timeout", signalled_early}};
}

/// A destructor gives up waiting for a signal, which then comes after all.
std::vector<Measure> signal_late(vulkan::Device& device, const interop::Context& context,
                                 cudaStream_t stream) {
  const interop::Timeline released(context);
  const interop::Timeline computed(context);
  {
    const interop::Buffer buffer(context, {4096, VK_BUFFER_USAGE_TRANSFER_SRC_BIT});
    interop::Access(stream, {buffer}, {.wait = {released, 1}, .signal = {computed, 1}}).end();
  }
  const std::uint64_t early = released.value() + computed.value();
  if (early == 0) device.queue().wait_for(device.queue().submit({}, {released.handle(), 1}));
  context.synchronize(stream);
  return {{"signals before their time", static_cast<double>(early)},
          {"signals missing", computed.value() == 1 ? 0.0 : 1.0}};
}

}  // namespace

void check_failures(const CheckContext& checks) {
  vulkan::Device& device = checks.verifier.devices.vulkan_with_cuda();
  interop::ContextInfo info = device.context_info();
  info.timeout = std::chrono::milliseconds(100);
  checks.check("failed imports", [&] { return fail_imports(interop::Context(info)); });
  checks.check("a signal that never comes",
               [&] { return lose_signals(interop::Context(info), checks.kernels.stream()); });
  checks.check("a signal that comes late", [&] {
    return signal_late(device, interop::Context(info), checks.kernels.stream());
  });
}

}  // namespace app::conformance
