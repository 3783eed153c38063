// Graphics drivers, and whether they are on a GPU that CUDA has.

#include <algorithm>
#include <format>
#include <span>

#include "core/diagnosis/rules.hpp"

namespace tandem::diagnosis::detail {
namespace {

/// The devices that a program can choose among in one way of drawing.
struct Side {
  Api api;
  std::string_view name;
  Ability drawing;
  Ability sharing;
  std::span<const GraphicsDevice> devices;
};

std::span<const Gpu> cuda_gpus(const Facts& facts) {
  return facts.cuda ? std::span(facts.cuda->devices) : std::span<const Gpu>();
}

/// The side's device with the lowest CUDA ordinal, if it has any of CUDA's.
const GraphicsDevice* shared_device(const Facts& facts, const Side& side) {
  for (const Gpu& gpu : cuda_gpus(facts)) {
    const auto same = std::ranges::find(side.devices, gpu.uuid, &GraphicsDevice::uuid);
    if (same != side.devices.end()) return &*same;
  }
  return nullptr;
}

bool is_nvidia(const Library& library) {
  return library.file.substr(library.file.rfind('/') + 1).find("nvidia") != std::string::npos;
}

/// The file that dlopen() did not find: the library itself, or one that it needs.
std::string missing_file(const Library& library) {
  const std::size_t end = library.error.find(": cannot open shared object file");
  return end == std::string::npos ? "" : library.error.substr(0, end);
}

Finding why_unloadable(const Library& library) {
  const std::string of_manifest =
      library.manifest.empty() ? "" : ", named by " + library.manifest + ",";
  const std::string remedy = "reinstall that driver, or remove its manifest";
  if (library.file.empty()) {
    return {Problem::manifest_unreadable,
            std::format("the driver manifest {} {}", library.manifest, library.error),
            "reinstall that driver, or correct the variable that names the file"};
  }
  const std::string missing = missing_file(library);
  if (missing == library.file)
    return {Problem::library_missing, std::format("{}{} is missing", library.file, of_manifest),
            remedy};
  if (!missing.empty()) {
    return {Problem::dependency_missing,
            std::format("{}{} needs {}, which is missing", library.file, of_manifest, missing),
            "install the package that has " + missing};
  }
  return {Problem::library_broken,
          std::format("{}{} {} ({})", library.file, of_manifest,
                      library.outcome == Outcome::crashed ? "crashes on loading"
                      : library.outcome == Outcome::hung  ? "hangs on loading"
                                                          : "does not load",
                      library.error),
          remedy};
}

void diagnose_manifests(const Facts& facts, Api api, const std::optional<Side>& side,
                        Findings& findings) {
  const bool has_device = side && !side->devices.empty();
  const bool has_hardware =
      side && std::ranges::any_of(side->devices, [](const GraphicsDevice& each) {
        return each.vendor != Vendor::software;
      });
  const bool lacks_cuda_gpu =
      side && !cuda_gpus(facts).empty() && shared_device(facts, *side) == nullptr;
  for (const Library& library : facts.libraries) {
    if (library.api != api || library.manifest.empty() || library.outcome == Outcome::worked)
      continue;
    // Systems install 32-bit drivers beside the others, and loaders pass over them.
    if (library.error.find("wrong ELF class") != std::string::npos) continue;
    Finding finding = why_unloadable(library);
    if (!has_device && library.hidden_by.empty()) {
      finding.blocks = {api == Api::gl ? Ability::gl : Ability::vulkan};
    } else if (lacks_cuda_gpu && is_nvidia(library)) {
      finding.blocks = {side->sharing};
    } else if (has_hardware && !library.hidden_by.empty()) {
      continue;
    }
    findings.push_back(std::move(finding));
  }
}

/// Why the loader does not reach NVIDIA's driver, if the libraries show it.
std::optional<Finding> why_no_nvidia_driver(const Facts& facts, const Side& side) {
  const Library* by_name = nullptr;
  const Library* hidden = nullptr;
  bool listed = false;
  for (const Library& library : facts.libraries) {
    if (library.api != side.api || !is_nvidia(library)) continue;
    if (library.manifest.empty()) {
      by_name = &library;
    } else if (library.outcome == Outcome::worked) {
      if (library.hidden_by.empty()) return std::nullopt;
      hidden = &library;
    } else {
      listed = true;
    }
  }
  if (hidden != nullptr) {
    return Finding{Problem::manifest_hidden,
                   std::format("{} hides NVIDIA's driver from {}", hidden->hidden_by, side.name),
                   "unset it, or add " + hidden->manifest};
  }
  if (by_name == nullptr) return std::nullopt;
  if (missing_file(*by_name) == by_name->file) {
    return Finding{
        Problem::no_graphics_libraries,
        std::format("{} has NVIDIA's compute libraries, but not {} for {}",
                    facts.host.container ? "the container" : "the machine", by_name->file,
                    side.name),
        facts.host.container ? "start it with NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"
                             : "install the driver's graphics half, such as libnvidia-gl",
        facts.host.container ? "The host's driver must have its graphics half too."
                             : "Headless and compute-only driver packages leave it out."};
  }
  if (listed) return std::nullopt;
  if (by_name->outcome != Outcome::worked) return why_unloadable(*by_name);
  const bool gl = side.api == Api::gl;
  return Finding{
      Problem::manifest_missing,
      std::format("{} is installed, but no manifest names it to {}", by_name->file, side.name),
      std::format("write one, and name it in {}",
                  gl ? "__EGL_VENDOR_LIBRARY_FILENAMES" : "VK_DRIVER_FILES"),
      std::format(
          R"(It holds {{"file_format_version": "1.0.0", "ICD": {{"library_path": "{}"{}}}}}.)",
          by_name->file, gl ? "" : R"(, "api_version": "1.3.0")")};
}

std::string listing(const auto& devices) {
  std::string list;
  for (const auto& device : devices)
    add_to_list(
        list, device.uuid.empty() ? device.name : std::format("{} [{}]", device.name, device.uuid));
  return list.empty() ? "no device" : list;
}

Finding why_elsewhere(const Facts& facts, const Side& side) {
  const auto has = [&](Vendor vendor) {
    return std::ranges::count(side.devices, vendor, &GraphicsDevice::vendor) != 0;
  };
  const bool window = side.sharing == Ability::window_sharing;
  // A context has one device. Among several, the UUIDs show which is which.
  const std::string cause =
      window ? std::format("{} runs on {}, and CUDA on {}", side.name, side.devices.front().name,
                           cuda_gpus(facts).front().name)
             : std::format("{} has {}, and CUDA has {}", side.name, listing(side.devices),
                           listing(cuda_gpus(facts)));
  if (has(Vendor::nvidia) && facts.host.cuda_visible_devices) {
    return {Problem::graphics_gpu_hidden, cause,
            "add the GPU that draws to CUDA_VISIBLE_DEVICES, or unset it",
            "The variable hides GPUs from CUDA, but not from graphics."};
  }
  if (has(Vendor::nvidia))
    return {Problem::graphics_on_other_gpu, cause, "draw on a GPU that CUDA has"};
  if (has(Vendor::other)) {
    return {
        Problem::graphics_on_other_gpu, cause,
        side.api == Api::vulkan
            ? "install NVIDIA's Vulkan driver, and set __NV_PRIME_RENDER_OFFLOAD=1"
        : window ? "set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia"
                 : "install NVIDIA's EGL driver, and set __NV_PRIME_RENDER_OFFLOAD=1",
        "With hybrid graphics, programs draw on the integrated GPU unless they ask for the other."};
  }
  const Problem problem =
      side.devices.empty() ? Problem::no_graphics_driver : Problem::graphics_in_software;
  if (!window) {
    return {problem, cause, "check that NVIDIA's graphics driver is installed, in CUDA's version",
            side.api == Api::vulkan
                ? "VK_LOADER_DEBUG=error shows why the loader passes over a driver."
                : ""};
  }
  return {problem, cause,
          facts.host.remote_display
              ? "use the machine's own display or VirtualGL, or draw without a window"
              : "set __GLX_VENDOR_LIBRARY_NAME=nvidia, and unset LIBGL_ALWAYS_SOFTWARE",
          "The displays of VNC, RDP, Xvfb and SSH forwarding draw in software by default."};
}

void diagnose_sharing(const Facts& facts, const Side& side, Findings& findings) {
  const GraphicsDevice* shared = shared_device(facts, side);
  std::optional<Finding> finding;
  if (shared != nullptr) {
    if (shared->gpus < 2) return;
    finding = {Problem::several_gpus,
               std::format("{} spans {} linked GPUs, and CUDA shares with a single one", side.name,
                           shared->gpus),
               "turn SLI and Mosaic off"};
  } else if (facts.host.wsl) {
    if (std::ranges::count(findings, Problem::wsl, &Finding::problem) != 0) return;
    findings.push_back(
        {Problem::wsl,
         "under WSL, graphics does not run on NVIDIA's Linux driver",
         "copy through host memory, or run on Linux itself",
         "WSL draws in software or through Direct3D 12, and CUDA shares with neither.",
         {Ability::gl_sharing, Ability::vulkan_sharing, Ability::window_sharing}});
    return;
  } else {
    if (side.sharing != Ability::window_sharing) finding = why_no_nvidia_driver(facts, side);
    // A missing half of the driver is worth saying even beside the manifest that it leaves broken.
    const bool root = finding && finding->problem == Problem::no_graphics_libraries;
    if (!root && blocked(findings, {side.sharing, side.drawing})) return;
    if (!finding) finding = why_elsewhere(facts, side);
  }
  finding->blocks = {side.sharing};
  if (side.devices.empty()) finding->blocks.push_back(side.drawing);
  const bool breaks_manifests = finding->problem == Problem::no_graphics_libraries;
  findings.insert(breaks_manifests
                      ? std::ranges::find(findings, Problem::library_missing, &Finding::problem)
                      : findings.end(),
                  *finding);
}

void diagnose_side(const Facts& facts, const Side& side, Findings& findings) {
  if (!cuda_gpus(facts).empty()) diagnose_sharing(facts, side, findings);
  if (!side.devices.empty() || blocked(findings, {side.drawing})) return;
  findings.push_back({Problem::no_graphics_driver,
                      std::format("no {} driver offers a device", side.name),
                      "install your GPU's driver, or Mesa for drawing in software",
                      "",
                      {side.drawing}});
}

}  // namespace

void diagnose_graphics(const Facts& facts, Findings& findings) {
  std::optional<Side> egl;
  std::optional<Side> vulkan;
  if (facts.egl) egl = {Api::gl, "EGL", Ability::gl, Ability::gl_sharing, *facts.egl};
  if (facts.vulkan)
    vulkan = {Api::vulkan, "Vulkan", Ability::vulkan, Ability::vulkan_sharing, *facts.vulkan};
  diagnose_manifests(facts, Api::gl, egl, findings);
  if (egl) diagnose_side(facts, *egl, findings);
  diagnose_manifests(facts, Api::vulkan, vulkan, findings);
  if (vulkan) diagnose_side(facts, *vulkan, findings);
  if (facts.window) {
    diagnose_side(
        facts,
        {Api::gl, "OpenGL", Ability::window_sharing, Ability::window_sharing, {&*facts.window, 1}},
        findings);
  }
}

}  // namespace tandem::diagnosis::detail
