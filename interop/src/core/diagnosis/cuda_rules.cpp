// The driver, CUDA_VISIBLE_DEVICES, and the state of each GPU.

#include <algorithm>
#include <format>
#include <sstream>

#include "core/diagnosis/rules.hpp"

namespace tandem::diagnosis::detail {
namespace {

constexpr int oldest_capability = 75;

bool too_old(const Gpu& gpu) { return gpu.capability != 0 && gpu.capability < oldest_capability; }

Finding gpu_too_old(const Gpu& gpu) {
  return {Problem::gpu_too_old,
          std::format("{} has compute capability {:.1f}, but CUDA 13 needs {:.1f}", gpu.name,
                      gpu.capability / 10.0, oldest_capability / 10.0),
          "use a Turing GPU or a later one, or compute shaders",
          "No driver update changes this.",
          {Ability::cuda}};
}

Finding mig(const Gpu& gpu) {
  return {Problem::mig,
          gpu.name + " is in MIG mode, which has no graphics",
          "use a whole GPU, or have root run nvidia-smi -mig 0",
          "",
          {Ability::gl_sharing, Ability::vulkan_sharing, Ability::window_sharing}};
}

Finding why_no_device(const Facts& facts, const Cuda& cuda) {
  const std::vector<Gpu>& cards = facts.driver.cards;
  const std::optional<Finding> meaning = explain(cuda.status);
  if (meaning &&
      (meaning->problem == Problem::stub_driver || meaning->problem == Problem::driver_mismatch))
    return *meaning;
  if (!cuda.load_error.empty()) {
    return {Problem::library_broken,
            std::format("the NVIDIA driver is installed but does not load ({})", cuda.load_error),
            "reinstall it, or correct LD_LIBRARY_PATH",
            "",
            {Ability::cuda}};
  }
  if (cuda.driver_version == 0) {
    return {Problem::no_driver,
            "no NVIDIA driver is installed",
            "if the machine has an NVIDIA GPU, install version 580 or later",
            facts.host.wsl ? "Under WSL, install it on Windows, not in Linux."
            : facts.host.container
                ? "A container gets the host's driver when it is started with --gpus all."
                : "",
            {Ability::cuda}};
  }
  if (!cards.empty() && std::ranges::all_of(cards, too_old)) return gpu_too_old(cards.front());
  if (!compatible(cuda)) {
    return driver_too_old(std::format("the NVIDIA driver supports CUDA {}, but {} is needed",
                                      cuda_version_text(cuda.driver_version),
                                      cuda.runtime_version / 1000));
  }
  if (cuda.status != cudaSuccess && cuda.status != cudaErrorNoDevice &&
      cuda.status != cudaErrorInvalidDevice) {
    if (meaning && meaning->problem != Problem::call_refused) return *meaning;
    return {
        Problem::cuda_does_not_start,
        std::format("CUDA does not start, with error {}", static_cast<int>(cuda.status)),
        "reboot, or have root reload the nvidia_uvm module",
        "This often follows a suspend or a driver update. In a sandbox or container, check that "
        "/dev/nvidia-uvm and /dev/nvidiactl can be opened.",
        {Ability::cuda}};
  }
  if (const std::optional<std::string>& visible = facts.host.cuda_visible_devices) {
    const bool empty = visible->empty();
    return {empty ? Problem::devices_hidden : Problem::devices_invalid,
            empty ? "CUDA_VISIBLE_DEVICES is empty, which hides every GPU"
                  : std::format("CUDA_VISIBLE_DEVICES={} selects no GPU", *visible),
            "unset it",
            "Or give it a number or a UUID from nvidia-smi -L, each at most once.",
            {Ability::cuda}};
  }
  if (const auto split = std::ranges::find(cards, true, &Gpu::mig); split != cards.end()) {
    Finding finding = mig(*split);
    finding.detail = "It has no compute instance either, so CUDA cannot use it.";
    finding.blocks.push_back(Ability::cuda);
    return finding;
  }
  return {Problem::no_gpu,
          "the NVIDIA driver finds no GPU",
          "check that nvidia-smi lists one",
          "The kernel module may not be loaded, as when Secure Boot rejects it, or the GPU may be "
          "switched off or not passed to this container.",
          {Ability::cuda}};
}

void note_visible_devices(const std::string& visible, const Cuda& cuda, Findings& findings) {
  std::istringstream list(visible);
  std::size_t count = 0;
  bool by_uuid = false;
  bool in_order = true;
  for (std::string entry; std::getline(list, entry, ','); ++count) {
    if (count == cuda.devices.size()) {
      findings.push_back(
          {Problem::devices_invalid,
           std::format("CUDA_VISIBLE_DEVICES={} is cut off at '{}', which names no GPU", visible,
                       entry),
           "correct that entry", "CUDA ignores it and all that follow."});
      break;
    }
    by_uuid |= entry.starts_with("GPU-") || entry.starts_with("MIG-");
    in_order &= entry == std::to_string(count);
  }
  if (in_order) return;
  findings.push_back(
      {by_uuid ? Problem::devices_by_uuid : Problem::devices_reordered,
       std::format("CUDA_VISIBLE_DEVICES={} {}", visible,
                   by_uuid ? "picks CUDA's GPUs by UUID" : "renumbers CUDA's GPUs"),
       "match devices by UUID, never by number",
       std::format("CUDA's device 0 is {} [{}]. OpenGL and Vulkan number theirs in their own way.",
                   cuda.devices.front().name, cuda.devices.front().uuid)});
}

Findings diagnose_gpu(const Facts& facts, const Gpu& gpu) {
  Findings findings;
  if (too_old(gpu)) findings.push_back(gpu_too_old(gpu));
  if (gpu.mig) findings.push_back(mig(gpu));
  if (gpu.tcc) {
    findings.push_back({Problem::tcc,
                        gpu.name + " is in TCC mode, which has no graphics",
                        "have an administrator switch it to WDDM with nvidia-smi -dm 0",
                        "",
                        {Ability::gl_sharing, Ability::vulkan_sharing, Ability::window_sharing}});
  }
  if (gpu.compute_mode == ComputeMode::prohibited) {
    findings.push_back({Problem::compute_prohibited,
                        gpu.name + " is in prohibited compute mode",
                        "have root run nvidia-smi -c DEFAULT",
                        "",
                        {Ability::cuda}});
  }
  if (gpu.compute_mode == ComputeMode::exclusive) {
    const bool taken =
        std::ranges::count(facts.attempts, cudaErrorDevicesUnavailable, &Attempt::status) != 0;
    findings.push_back({Problem::compute_exclusive,
                        gpu.name + " is in exclusive compute mode" +
                            (taken ? ", and another process holds it" : ""),
                        "run one CUDA process at a time, or have root run nvidia-smi -c DEFAULT",
                        "", taken ? std::vector{Ability::cuda} : std::vector<Ability>{}});
  }
  const auto card = std::ranges::find(facts.driver.cards, gpu.uuid, &Gpu::uuid);
  constexpr std::uint64_t mebibyte = 1 << 20;
  if (card != facts.driver.cards.end() &&
      card->free_bytes < std::min(1024 * mebibyte, card->total_bytes / 8)) {
    Finding& full = findings.emplace_back(
        memory_exhausted(std::format("{} has only {} of {} MiB free", gpu.name,
                                     card->free_bytes / mebibyte, card->total_bytes / mebibyte)));
    full.blocks = {Ability::cuda, Ability::gl, Ability::vulkan};
  }
  return findings;
}

}  // namespace

void diagnose_cuda(const Facts& facts, Findings& findings) {
  if (!facts.cuda) return;
  const Cuda& cuda = *facts.cuda;
  if (cuda.devices.empty()) {
    findings.push_back(why_no_device(facts, cuda));
    return;
  }
  if (facts.host.cuda_visible_devices)
    note_visible_devices(*facts.host.cuda_visible_devices, cuda, findings);
  for (const Gpu& gpu : cuda.devices) {
    for (Finding& finding : diagnose_gpu(facts, gpu)) {
      // Programs take device 0 unless they are told otherwise.
      if (&gpu != &cuda.devices.front()) finding.blocks.clear();
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace tandem::diagnosis::detail
