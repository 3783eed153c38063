// Gathers the facts that need no graphics API.

#include <dlfcn.h>
#include <tandem/device.hpp>
#include <tandem/error.hpp>
#include <tandem/facts.hpp>

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace tandem::diagnosis {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

bool is_there(const char* path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

/// CUDA and NVML number the modes alike.
ComputeMode compute_mode(int mode) {
  if (mode == cudaComputeModeDefault) return ComputeMode::shared;
  return mode == cudaComputeModeProhibited ? ComputeMode::prohibited : ComputeMode::exclusive;
}

std::string cuda_load_error() {
  // Drivers are never unloaded.
  if (dlopen("libcuda.so.1", RTLD_NOW) != nullptr) return "libcuda.so.1 gives no CUDA version";
  const std::string error = dlerror();
  const bool absent = error.starts_with("libcuda.so.1: cannot open shared object file") &&
                      error.ends_with(std::strerror(ENOENT));
  return absent ? "" : error;
}

/// NVIDIA's management library, which comes with the driver.
class Nvml {
 public:
  Nvml() : started_(library_ != nullptr && call("nvmlInit_v2")) {}
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (started_) call("nvmlShutdown");
  }

  [[nodiscard]] bool started() const { return started_; }

  /// Whether the function exists and succeeds. The arguments' types must be exactly its own.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    return function != nullptr && function(arguments...) == 0;
  }

  template <class... Arguments>
  std::string text(const char* name, Arguments... arguments) const {
    std::array<char, 96> letters{};
    return call(name, arguments..., letters.data(), unsigned{letters.size()}) ? letters.data() : "";
  }

 private:
  void* library_ = dlopen("libnvidia-ml.so.1", RTLD_LAZY);  // Drivers are never unloaded.
  bool started_;
};

Gpu describe_card(const Nvml& nvml, void* card) {
  Gpu gpu{.name = nvml.text("nvmlDeviceGetName", card),
          .uuid = nvml.text("nvmlDeviceGetUUID", card)};
  if (gpu.uuid.starts_with("GPU-")) gpu.uuid.erase(0, 4);
  if (int major = 0, minor = 0;
      nvml.call("nvmlDeviceGetCudaComputeCapability", card, &major, &minor))
    gpu.capability = 10 * major + minor;
  if (int mode = 0; nvml.call("nvmlDeviceGetComputeMode", card, &mode))
    gpu.compute_mode = compute_mode(mode);
  if (unsigned now = 0, pending = 0; nvml.call("nvmlDeviceGetMigMode", card, &now, &pending))
    gpu.mig = now != 0;
  struct {
    unsigned long long total, free, used;
  } memory{};
  if (nvml.call("nvmlDeviceGetMemoryInfo", card, &memory)) {
    gpu.total_bytes = memory.total;
    gpu.free_bytes = memory.free;
  }
  return gpu;
}

}  // namespace

Host describe_host() {
  Host host;
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    host.cuda_visible_devices = visible;
  host.container = is_there("/.dockerenv") || is_there("/run/.containerenv") ||
                   is_set("container") || is_set("KUBERNETES_SERVICE_HOST") ||
                   is_set("APPTAINER_CONTAINER") || is_set("NVIDIA_VISIBLE_DEVICES");
  std::string kernel;
  std::ifstream("/proc/sys/kernel/osrelease") >> kernel;
  host.wsl = kernel.find("microsoft") != std::string::npos || is_set("WSL_DISTRO_NAME");
  const char* display = std::getenv("DISPLAY");
  host.remote_display = is_set("VNCDESKTOP") || is_set("XRDP_SESSION") ||
                        (display != nullptr && display[0] != '\0' && display[0] != ':');
  return host;
}

Cuda describe_cuda() {
  Cuda cuda;
  discard(cudaDriverGetVersion(&cuda.driver_version));  // stays 0 with the toolkit's stub
  if (cuda.driver_version == 0) cuda.load_error = cuda_load_error();
  int count = 0;
  cuda.status = cudaGetDeviceCount(&count);
  discard(cuda.status);
  for (int ordinal = 0; cuda.status == cudaSuccess && ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    int mode = 0;
    check(cudaGetDeviceProperties(&properties, ordinal));
    check(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, ordinal));
    cuda.devices.push_back(
        {.name = properties.name,
         .uuid = to_string(std::bit_cast<Uuid>(properties.uuid)),
         .capability = 10 * properties.major + properties.minor,
         .compute_mode = compute_mode(mode),
         // CUDA has no query for it, but names an instance after its profile.
         .mig = std::string_view(properties.name).find(" MIG ") != std::string_view::npos,
         .tcc = properties.tccDriver != 0});
  }
  return cuda;
}

Driver describe_driver() {
  const Nvml nvml;
  unsigned count = 0;
  if (!nvml.started() || !nvml.call("nvmlDeviceGetCount_v2", &count)) return {};
  Driver driver{.version = nvml.text("nvmlSystemGetDriverVersion")};
  for (unsigned index = 0; index < count; ++index) {
    if (void* card = nullptr; nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &card))
      driver.cards.push_back(describe_card(nvml, card));
  }
  return driver;
}

}  // namespace tandem::diagnosis
