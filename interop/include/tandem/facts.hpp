#pragma once

// What is known about a machine, as plain data. tandem/diagnosis.hpp draws the conclusions.
// UUIDs are written as to_string() writes them.

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tandem::diagnosis {

struct Host {
  std::optional<std::string> cuda_visible_devices;
  bool container = false;
  bool wsl = false;
  /// The display is forwarded by SSH, or served by VNC or RDP.
  bool remote_display = false;
};

enum class ComputeMode { shared, exclusive, prohibited };

/// An NVIDIA GPU, as CUDA or the driver's management library describes it.
struct Gpu {
  std::string name;
  std::string uuid;
  int capability = 0;  ///< 86 for compute capability 8.6; 0 if unknown.
  ComputeMode compute_mode = ComputeMode::shared;
  bool mig = false;
  bool tcc = false;
  /// Both are 0 if unknown. Only the management library tells them without taking memory itself.
  std::uint64_t total_bytes = 0;
  std::uint64_t free_bytes = 0;
};

struct Cuda {
  /// 1000 × major + 10 × minor: the newest CUDA that the driver supports, or 0 without a driver.
  int driver_version = 0;
  int runtime_version = CUDART_VERSION;
  cudaError_t status = cudaSuccess;  ///< Of cudaGetDeviceCount.
  std::vector<Gpu> devices;          ///< By ordinal.
  /// Why libcuda.so.1 does not load, if it is installed and does not.
  std::string load_error;
};

/// What nvidia-smi would show, which includes the GPUs that CUDA hides or cannot use.
struct Driver {
  std::string version;  ///< Empty if unknown.
  std::vector<Gpu> cards;
};

enum class Vendor { nvidia, software, other };

/// A Vulkan device, or what lies behind an OpenGL context.
struct GraphicsDevice {
  std::string name;
  std::string uuid;  ///< Empty if the driver does not tell.
  std::string version;
  Vendor vendor = Vendor::other;  ///< Of the driver.
  /// The GPUs behind the context, or in the device's group.
  unsigned gpus = 1;
  /// Those that matter for sharing, and whether the device has each.
  std::map<std::string, bool> extensions;
};

enum class Api { gl, vulkan };

enum class Outcome { worked, failed, crashed, hung };

/// A driver's library, and what came of loading it.
struct Library {
  Api api = Api::gl;
  std::string file;  ///< Empty if the manifest cannot be read.
  /// The JSON file that names it. Empty for NVIDIA's library when it is looked for by name.
  std::string manifest;
  /// The environment variable that makes the loader pass over the manifest, if any.
  std::string hidden_by;
  Outcome outcome = Outcome::worked;
  std::string error;  ///< From dlerror(), if it failed.
};

enum class Ability {
  cuda,
  gl,
  vulkan,
  gl_sharing,      ///< Between CUDA and OpenGL without a display.
  vulkan_sharing,  ///< Between CUDA and Vulkan.
  window_sharing,  ///< Between CUDA and Facts::window.
};

/// Something that was tried.
struct Attempt {
  std::string name;
  std::vector<Ability> needs;
  Outcome outcome = Outcome::worked;
  std::string error;
  cudaError_t status = cudaSuccess;
};

/// No conclusion is drawn from a part that is left without a value.
struct Facts {
  Host host;
  std::optional<Cuda> cuda;
  Driver driver;
  std::optional<std::vector<GraphicsDevice>> egl;
  std::optional<std::vector<GraphicsDevice>> vulkan;
  /// The OpenGL context that the program has, or that a window would get.
  std::optional<GraphicsDevice> window;
  std::vector<Library> libraries;
  std::vector<Attempt> attempts;
};

/// Calls no driver.
Host describe_host();

/// Creates no CUDA context.
Cuda describe_cuda();

/// Empty unless NVIDIA's management library, which is opened at run time, works.
Driver describe_driver();

/// The current context, of OpenGL 3.0 or later. For Vulkan, see tandem/vulkan/facts.hpp.
GraphicsDevice describe_gl();

}  // namespace tandem::diagnosis
