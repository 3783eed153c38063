#include "tools/doctor/probes.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <tandem/error.hpp>
#include <tandem/vulkan/facts.hpp>

#include <csignal>

#include "backends/registry.hpp"
#include "devices/gl/context.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"
#include "tools/doctor/json.hpp"

namespace app::doctor {
namespace {

using namespace tandem::diagnosis;

/// Takes any version of OpenGL, so that a device too old for the backends is listed too.
std::optional<GraphicsDevice> describe_egl_device(EGLDeviceEXT device) {
  const std::unique_ptr<void, decltype(&eglTerminate)> display(
      eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr), eglTerminate);
  if (eglInitialize(display.get(), nullptr, nullptr) != EGL_TRUE ||
      eglBindAPI(EGL_OPENGL_API) != EGL_TRUE)
    return std::nullopt;
  EGLContext context = eglCreateContext(display.get(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  if (context == EGL_NO_CONTEXT ||
      eglMakeCurrent(display.get(), EGL_NO_SURFACE, EGL_NO_SURFACE, context) != EGL_TRUE)
    return std::nullopt;
  GraphicsDevice described = describe_gl();
  if (eglReleaseThread() != EGL_TRUE) throw Unavailable("EGL does not release its context");
  return described;
}

std::vector<GraphicsDevice> list_egl() {
  std::vector<GraphicsDevice> devices;
  for (EGLDeviceEXT handle : gl::egl_devices()) {
    if (auto device = describe_egl_device(handle)) devices.push_back(std::move(*device));
  }
  return devices;
}

std::vector<GraphicsDevice> list_vulkan() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return {};
  if (result != VK_SUCCESS)
    throw Unavailable(std::format("Vulkan does not start (VkResult {})", static_cast<int>(result)));
  const auto destroy = [](VkInstance made) { vkDestroyInstance(made, nullptr); };
  const std::unique_ptr<VkInstance_T, decltype(destroy)> owner(instance);
  // This is how the loader says that none of its drivers has a device.
  if (std::uint32_t count = 0;
      vkEnumeratePhysicalDevices(instance, &count, nullptr) == VK_ERROR_INITIALIZATION_FAILED)
    return {};
  return describe_vulkan(instance, vkGetInstanceProcAddr);
}

std::string try_backend(const BackendInfo& backend_info) {
  Devices devices({});
  // open_backend() would drop CUDA's status from the error.
  const DeviceTraits device = backend_info.open(devices);
  if (backend_info.probe != nullptr) backend_info.probe(backend_info, devices);
  prove_round_trip(backend_info, devices);
  return device.name;
}

Json run(const std::string& probe, const WindowProbe& window) {
  if (probe == "cuda") return describe_cuda();
  if (probe == "driver") return describe_driver();
  if (probe == "egl") return list_egl();
  if (probe == "vulkan") return list_vulkan();
  if (probe == "window") {
    const std::optional<GraphicsDevice> device = window();
    return device ? Json(*device) : Json();
  }
  const std::string subject = probe.substr(probe.find('=') + 1);
  if (!probe.starts_with("library="))
    return try_backend(find_named(known_backends(), subject, "backend"));
  if (dlopen(subject.c_str(), RTLD_LAZY) == nullptr) throw Unavailable(dlerror());
  return {};
}

}  // namespace

void answer_probe(const std::string& probe, const WindowProbe& window) {
  const Descriptor parent = Descriptor::duplicate(STDOUT_FILENO);
  const rlimit none{};
  // From here on, what a driver prints goes to stderr, which the parent discards.
  check_errno(dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && setrlimit(RLIMIT_CORE, &none) == 0 &&
              prctl(PR_SET_PDEATHSIG, SIGKILL) == 0);
  Json answer;
  try {
    answer = {{"value", run(probe, window)}};
  } catch (const tandem::Error& error) {
    answer = {{"error", error.what()}, {"status", error.cuda_status()}};
  } catch (const std::exception& error) {
    answer = {{"error", error.what()}, {"status", cudaSuccess}};
  }
  check_errno(dprintf(parent.get(), "%s", to_text(answer).c_str()) >= 0,
              "cannot answer the parent process");
}

}  // namespace app::doctor
