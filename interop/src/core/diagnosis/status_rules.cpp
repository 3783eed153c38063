// What CUDA's statuses, and attempts that went wrong, say about the machine.

#include <algorithm>
#include <format>

#include "core/diagnosis/rules.hpp"

namespace tandem::diagnosis {
namespace {

using detail::Findings;

/// One finding for all the attempts that ended in the same way.
void add_for_all_alike(const Facts& facts, const Attempt& failed, Findings& findings) {
  std::string names;
  Finding finding;
  for (const Attempt& attempt : facts.attempts) {
    if (attempt.outcome != failed.outcome || attempt.error != failed.error) continue;
    detail::add_to_list(names, attempt.name);
    for (const Ability need : attempt.needs) {
      if (!finding.blocks_any({need})) finding.blocks.push_back(need);
    }
  }
  if (failed.outcome == Outcome::failed) {
    finding.cause = std::format("{} failed: {}", names, failed.error);
    finding.remedy = "update the graphics driver, or take another route";
  } else {
    const bool hung = failed.outcome == Outcome::hung;
    finding.problem = hung ? Problem::hang : Problem::crash;
    finding.cause = std::format("{} {} ({})", names, hung ? "hung" : "crashed", failed.error);
    finding.remedy =
        hung ? "stop other work on the GPU, or reboot" : "update or reinstall the driver";
    finding.detail =
        "With several drivers installed, find the one at fault by naming one manifest at a time in "
        "VK_DRIVER_FILES or __EGL_VENDOR_LIBRARY_FILENAMES. NVIDIA's driver logs GPU faults as Xid "
        "lines in dmesg.";
  }
  if (std::ranges::count(findings, finding.cause, &Finding::cause) == 0)
    findings.push_back(std::move(finding));
}

}  // namespace

Finding detail::driver_too_old(std::string cause) {
  return {Problem::driver_too_old,
          std::move(cause),
          "update it to version 580 or later",
          "In a container or under WSL, it is the host's driver that counts.",
          {Ability::cuda}};
}

Finding detail::memory_exhausted(std::string cause) {
  return {Problem::memory_exhausted,
          std::move(cause),
          "free some device memory or use smaller resources",
          "nvidia-smi lists the processes that hold it. Each new CUDA context alone takes a few "
          "hundred MiB.",
          {Ability::cuda}};
}

Finding detail::call_refused(cudaError_t status) {
  return {Problem::call_refused,
          std::format("the driver gave error {} and no reason", static_cast<int>(status)),
          "check that graphics and CUDA use the same GPU and the same NVIDIA driver",
          "If they do, a sandbox may be keeping the program from /dev/nvidia*, or the driver may "
          "need a reboot after an update or a suspend.",
          {Ability::gl_sharing, Ability::vulkan_sharing, Ability::window_sharing}};
}

std::optional<Finding> explain(cudaError_t status) {
  switch (status) {
    case cudaErrorOperatingSystem:
    case cudaErrorUnknown: return detail::call_refused(status);
    case cudaErrorMemoryAllocation: return detail::memory_exhausted("the GPU's memory is full");
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
      return detail::driver_too_old("the NVIDIA driver is too old for this program");
    case cudaErrorDevicesUnavailable:
      return Finding{Problem::gpu_unavailable,
                     "the GPU's compute mode admits no further process",
                     "end the one that holds it, or have root run nvidia-smi -c DEFAULT",
                     "",
                     {Ability::cuda}};
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return Finding{
          Problem::driver_mismatch,
          "libcuda and NVIDIA's kernel module are of different versions",
          "reboot",
          "This follows a driver update. If it stays, take any cuda-compat folder out of "
          "LD_LIBRARY_PATH and the container's image.",
          {Ability::cuda}};
    case cudaErrorStubLibrary:
      return Finding{Problem::stub_driver,
                     "the libcuda that was loaded is the toolkit's stub",
                     "take its stubs folder out of LD_LIBRARY_PATH",
                     "",
                     {Ability::cuda}};
    case cudaErrorDeviceUninitialized:
    case cudaErrorContextIsDestroyed:
      return Finding{Problem::context_lost,
                     "the CUDA context is gone, as after a display mode switch or cudaDeviceReset",
                     "create everything that lived in it again",
                     "",
                     {Ability::cuda}};
    default: return std::nullopt;
  }
}

void detail::diagnose_attempts(const Facts& facts, Findings& findings) {
  // One attempt's failure is no explanation of another's.
  const Findings causes = findings;
  for (const Attempt& attempt : facts.attempts) {
    if (attempt.outcome == Outcome::worked) continue;
    // No setup excuses a crash or a hang, but drivers do not survive running out of memory.
    const auto explains = [&](const Finding& cause) {
      return cause.blocks_any(attempt.needs) &&
             (attempt.outcome == Outcome::failed || cause.problem == Problem::memory_exhausted);
    };
    if (std::ranges::any_of(causes, explains)) continue;
    const std::optional<Finding> meaning = explain(attempt.status);
    if (!meaning || !meaning->blocks_any(attempt.needs)) {
      add_for_all_alike(facts, attempt, findings);
    } else if (std::ranges::count(findings, meaning->cause, &Finding::cause) == 0) {
      findings.push_back(*meaning);
    }
  }
}

}  // namespace tandem::diagnosis
