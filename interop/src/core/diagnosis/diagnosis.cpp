#include <algorithm>
#include <format>

#include "core/diagnosis/rules.hpp"

namespace tandem::diagnosis {

bool Finding::blocks_any(const std::vector<Ability>& needs) const {
  return std::ranges::find_first_of(blocks, needs) != blocks.end();
}

bool detail::blocked(const Findings& findings, const std::vector<Ability>& needs) {
  return std::ranges::any_of(findings, [&](const Finding& each) { return each.blocks_any(needs); });
}

void detail::add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::vector<Finding> diagnose(const Facts& facts) {
  detail::Findings findings;
  detail::diagnose_cuda(facts, findings);
  detail::diagnose_graphics(facts, findings);
  detail::diagnose_attempts(facts, findings);
  std::ranges::stable_sort(findings, {}, &Finding::is_note);
  return findings;
}

void detail::refuse_sharing(const Facts& facts, Ability sharing, cudaError_t status) {
  const Findings findings = diagnose(facts);
  const auto found = std::ranges::find_if(
      findings, [&](const Finding& each) { return each.blocks_any({sharing}); });
  const Finding reason =
      found != findings.end() ? *found : explain(status).value_or(call_refused(status));
  throw Error(ErrorCode::device_mismatch, reason.line(), status);
}

bool compatible(const Cuda& cuda) {
  return cuda.driver_version / 1000 >= cuda.runtime_version / 1000;
}

std::string cuda_version_text(int version) {
  return std::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string_view name_of(Problem problem) {
#define TANDEM_NAME(name) \
  case Problem::name: return #name
  switch (problem) {
    TANDEM_NAME(no_driver);
    TANDEM_NAME(driver_too_old);
    TANDEM_NAME(driver_mismatch);
    TANDEM_NAME(stub_driver);
    TANDEM_NAME(no_gpu);
    TANDEM_NAME(cuda_does_not_start);
    TANDEM_NAME(devices_hidden);
    TANDEM_NAME(devices_invalid);
    TANDEM_NAME(devices_reordered);
    TANDEM_NAME(devices_by_uuid);
    TANDEM_NAME(graphics_gpu_hidden);
    TANDEM_NAME(gpu_too_old);
    TANDEM_NAME(compute_prohibited);
    TANDEM_NAME(compute_exclusive);
    TANDEM_NAME(gpu_unavailable);
    TANDEM_NAME(mig);
    TANDEM_NAME(tcc);
    TANDEM_NAME(memory_exhausted);
    TANDEM_NAME(no_graphics_driver);
    TANDEM_NAME(no_graphics_libraries);
    TANDEM_NAME(manifest_missing);
    TANDEM_NAME(manifest_hidden);
    TANDEM_NAME(manifest_unreadable);
    TANDEM_NAME(library_missing);
    TANDEM_NAME(dependency_missing);
    TANDEM_NAME(library_broken);
    TANDEM_NAME(graphics_on_other_gpu);
    TANDEM_NAME(graphics_in_software);
    TANDEM_NAME(wsl);
    TANDEM_NAME(several_gpus);
    TANDEM_NAME(call_refused);
    TANDEM_NAME(context_lost);
    TANDEM_NAME(crash);
    TANDEM_NAME(hang);
    TANDEM_NAME(unexplained);
  }
#undef TANDEM_NAME
  return {};
}

}  // namespace tandem::diagnosis
