#include "devices/gl/device.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <format>

#include "devices/manifests.hpp"
#include "support/errors.hpp"

namespace app::gl {
namespace {

Unavailable no_driver() { return Unavailable{why_no_driver(tandem::diagnosis::Api::gl)}; }

template <class Function>
Function egl_function(const char* name) {
  const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
  if (function == nullptr) throw no_driver();
  return function;
}

/// The display stays initialised: it is one object for the whole process, shared by all its users.
class EglContext final : public Context {
 public:
  EglContext(EGLDisplay display, bool debug, EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT)
      : display_(display) {
    if (eglInitialize(display_, nullptr, nullptr) != EGL_TRUE) throw no_driver();
    if (eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
      // EGL has no query for whether a driver offers robust buffer access to OpenGL.
      context_ = create(profile, debug, true);
      if (context_ == EGL_NO_CONTEXT) context_ = create(profile, debug, false);
    }
    if (context_ != EGL_NO_CONTEXT) return;
    const EGLint error = eglGetError();
    if (error == EGL_BAD_MATCH) throw Unavailable("the driver has no OpenGL 4.5");
    throw Unavailable(
        std::format("EGL gives no OpenGL context (error {:#x}); run 'tandem doctor'", error));
  }

  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

  ~EglContext() override {
    release();
    eglDestroyContext(display_, context_);
  }

  bool make_current() noexcept override {
    return eglGetCurrentContext() == context_ ||
           eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
  }

  void release() noexcept override {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }
  [[nodiscard]] GLADloadproc loader() const override {
    return [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); };
  }

 private:
  [[nodiscard]] EGLContext create(EGLint profile, bool debug, bool robust) const {
    const std::array<EGLint, 13> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                            4,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            5,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            profile,
                                            EGL_CONTEXT_OPENGL_DEBUG,
                                            debug ? EGL_TRUE : EGL_FALSE,
                                            EGL_CONTEXT_OPENGL_ROBUST_ACCESS,
                                            robust ? EGL_TRUE : EGL_FALSE,
                                            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                            EGL_LOSE_CONTEXT_ON_RESET,
                                            EGL_NONE};
    return eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  }

  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

/// Ranks CUDA's devices first, in its own order, then other hardware, then software.
EGLAttrib rank_of(EGLDeviceEXT device) {
  const char* listed = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(
      device, EGL_EXTENSIONS);
  const auto has = [&](const char* name) {
    return listed != nullptr && std::string_view(listed).find(name) != std::string_view::npos;
  };
  EGLAttrib ordinal = 0;
  if (has("EGL_NV_device_cuda") &&
      egl_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(
          device, EGL_CUDA_DEVICE_NV, &ordinal) == EGL_TRUE) {
    return ordinal;
  }
  return has("EGL_MESA_device_software") ? 2000 : 1000;
}

}  // namespace

std::vector<EGLDeviceEXT> egl_devices() {
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLint count = 64;
  std::vector<EGLDeviceEXT> devices(count);
  if (query == nullptr || query(count, devices.data(), &count) != EGL_TRUE) return {};
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

std::unique_ptr<Context> open_compatibility_context(Device& device) {
  device.make_current();
  auto context = std::make_unique<EglContext>(eglGetCurrentDisplay(), false,
                                              EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
  if (!context->make_current())
    throw Unavailable("the compatibility context cannot be made current");
  return context;
}

std::unique_ptr<Device> open_headless(const std::optional<tandem::Uuid>& uuid, DriverLog* log) {
  std::vector<EGLDeviceEXT> devices = egl_devices();
  if (devices.empty()) throw no_driver();
  if (devices.size() > 1) std::ranges::stable_sort(devices, {}, rank_of);

  // Without a UUID, the reason is that of the best device.
  std::string obstacle = uuid ? "EGL has no device with UUID " + tandem::to_string(*uuid) : "";
  for (EGLDeviceEXT candidate : devices) {
    try {
      EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, candidate, nullptr);
      auto device =
          std::make_unique<Device>(std::make_unique<EglContext>(display, log != nullptr), log);
      if (!uuid || device->uuid() == uuid) return device;
    } catch (const Unavailable& error) {
      if (obstacle.empty()) obstacle = error.what();
    }
  }
  throw Unavailable(obstacle);
}

}  // namespace app::gl
