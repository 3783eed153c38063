#pragma once

#include "backends/backend.hpp"
#include "devices/devices.hpp"
#include "plan/scene.hpp"

namespace app {

enum class Api { gl, vulkan };

/// A kind of backend: one way from compute to graphics.
struct BackendInfo {
  std::string name;
  std::string summary;
  Api draws = Api::gl;
  bool cuda = false;
  /// "auto" never chooses such a backend, and it is never recommended without a warning.
  bool experimental = false;
  /// Keeps a copy of the shared resources on each side, and so needs no interop.
  bool copies = false;
  /// Draws with OpenGL on memory that Vulkan allocates.
  bool imports = false;
  /// Records its CUDA kernels among the graphics commands, so it hands nothing over.
  bool inline_kernels = false;
  /// Opens the devices and describes them. Throws, with the reason, if the backend cannot work.
  DeviceTraits (*open)(Devices&) = nullptr;
  /// Runs a small kernel to test the driver, and throws if the result is wrong. It may be null.
  void (*probe)(const BackendInfo&, Devices&) = nullptr;
  std::unique_ptr<Backend> (*construct)(Devices&, const RunSetup&) = nullptr;
  /// Starts a driver compiling the kernels, and tells whether that has ended, well or badly. It is
  /// null where the disk cache is all that create() needs.
  bool (*prepare)(Devices&, const Plan&, const RunOptions&) = nullptr;

  [[nodiscard]] bool shares_memory() const { return cuda && !copies && !inline_kernels; }

  /// Returns a backend that needs the same devices but runs frames in another way, for benchmarks.
  [[nodiscard]] BackendInfo variant(std::string own_name, decltype(construct) own_construct) const {
    BackendInfo copy = *this;
    copy.name = std::move(own_name);
    copy.construct = own_construct;
    return copy;
  }

  /// Makes a backend that takes over nothing from another. The plan must outlive it.
  std::unique_ptr<Backend> create(Devices& devices, const Plan& plan,
                                  const RunOptions& options) const {
    return construct(devices, {plan, options});
  }
};

template <class Concrete>
std::unique_ptr<Backend> construct(Devices& devices, const RunSetup& setup) {
  return std::make_unique<Concrete>(devices, setup);
}

/// Returns the backends in the order that the UI lists them.
const std::vector<BackendInfo>& known_backends();
std::vector<const BackendInfo*> all_backends();

/// Returns the backend's device, which has passed the backend's probe. Throws Unavailable with the
/// reason.
DeviceTraits open_backend(const BackendInfo& backend_info, Devices& devices);

/// Returns why the backend cannot run here or cannot run the scene, or nothing if it can. A backend
/// that lost its device in an earlier process is not probed, because it must run nothing until the
/// user chooses it.
std::optional<std::string> obstacle_to(const BackendInfo& backend_info, Devices& devices,
                                       const Scene* scene = nullptr);

/// Returns why the backend cannot run the scene's native CUDA kernels, or nothing if it can.
std::optional<std::string> obstacle_to_kernels(const BackendInfo& backend_info, const Scene& scene);

/// Throws Unavailable if the scene has no source in the backend's language, or an InputError if
/// that does not compile.
void require_language(const BackendInfo& backend_info, const Scene& scene);

/// "auto" tries these backends in order.
inline constexpr std::array automatic_backends{"gl-cuda", "vk-cuda", "gl-cuda-copy", "gl-glsl",
                                               "vk-glsl"};

/// Returns the backend called `name`, which must work. "auto" takes the first that does, and says
/// so.
const BackendInfo& choose_backend(std::string_view name, Devices& devices,
                                  const Scene* scene = nullptr);

/// Throws an InputError that lists the choices unless `name` is "auto" or a backend.
void require_backend_name(std::string_view name);

BackendInfo gl_cuda_backend();
BackendInfo vk_cuda_backend();
BackendInfo gl_glsl_backend();
BackendInfo vk_glsl_backend();
BackendInfo gl_cuda_ext_backend();
BackendInfo vk_cuda_inline_backend();
BackendInfo gl_cuda_copy_backend();

/// This is vk-cuda without its ring, as NVIDIA's simpleVulkan sample orders a frame. Only
/// benchmarks use it.
BackendInfo vk_cuda_one_slot_backend();

/// Runs a small kernel on the backend and reads back the buffer and image that it wrote. Throws if
/// they are wrong.
void prove_round_trip(const BackendInfo& backend_info, Devices& devices);

/// Throws Unavailable if the backend's driver ends long loops early, as Mesa's older software
/// drivers do after 65,535 iterations. Only software drivers are tried.
void require_whole_loops(const BackendInfo& backend_info, Devices& devices);

}  // namespace app
