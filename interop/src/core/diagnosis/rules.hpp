#pragma once

#include <tandem/diagnosis.hpp>
#include <tandem/error.hpp>

namespace tandem::diagnosis::detail {

using Findings = std::vector<Finding>;

/// Each adds to the findings, and passes over what those before it already explain.
void diagnose_cuda(const Facts& facts, Findings& findings);
void diagnose_graphics(const Facts& facts, Findings& findings);
void diagnose_attempts(const Facts& facts, Findings& findings);

bool blocked(const Findings& findings, const std::vector<Ability>& needs);

/// Appends `item` to a list that is separated by commas.
void add_to_list(std::string& list, std::string_view item);

// What both a bare status and fuller facts can show.
Finding driver_too_old(std::string cause);
Finding memory_exhausted(std::string cause);
Finding call_refused(cudaError_t status);

/// Throws ErrorCode::device_mismatch with the reason why the facts rule out `sharing`.
[[noreturn]] void refuse_sharing(const Facts& facts, Ability sharing,
                                 cudaError_t status = cudaSuccess);

}  // namespace tandem::diagnosis::detail
