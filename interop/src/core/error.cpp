#include <tandem/diagnosis.hpp>

#include "core/fail.hpp"

namespace tandem {
namespace {

std::string remedy_for(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorTensorMemoryLeak:
    case cudaErrorContained:
    case cudaErrorMpsClientTerminated:
    case cudaErrorExternalDevice:
      return "earlier GPU work failed, and CUDA stays unusable until the process restarts";
    default: break;
  }
  const std::optional<diagnosis::Finding> finding = diagnosis::explain(status);
  return finding ? finding->line() : "";
}

}  // namespace

void detail::throw_error(ErrorCode code, cudaError_t status, std::string_view text,
                         std::format_args values) {
  discard(status);
  throw Error(code, std::vformat(text, values), status);
}

void detail::check_cuda(cudaError_t status, std::string_view action, std::string_view remedy) {
  if (status == cudaSuccess) return;
  // These two name no cause, so the caller's guess is the better one.
  const bool vague = status == cudaErrorOperatingSystem || status == cudaErrorUnknown;
  const std::string own = vague ? "" : remedy_for(status);
  if (!own.empty()) remedy = own;
  const char* name = cudaGetErrorName(status);
  throw_error(ErrorCode::cuda_call, status, "CUDA could not {} ({}): {}",
              std::make_format_args(action, name, remedy));
}

void detail::check_at(cudaError_t status, const char* file, unsigned line) {
  if (status == cudaSuccess) return;
  discard(status);
  const std::string_view path = file;
  const std::string remedy = remedy_for(status);
  throw Error(ErrorCode::cuda_call,
              std::format("{} ({}) at {}:{}{}{}", cudaGetErrorString(status),
                          cudaGetErrorName(status), path.substr(path.find_last_of("/\\") + 1), line,
                          remedy.empty() ? "" : ": ", remedy),
              status);
}

void discard(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace tandem
