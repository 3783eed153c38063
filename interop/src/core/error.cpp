#include <tandem/error.hpp>

#include <filesystem>
#include <format>

namespace tandem {

void check(cudaError_t status, std::source_location place) {
  if (status == cudaSuccess) return;
  discard(status);
  throw Error(
      ErrorCode::cuda_call,
      std::format("{} ({}) at {}:{}", cudaGetErrorString(status), cudaGetErrorName(status),
                  std::filesystem::path(place.file_name()).filename().string(), place.line()),
      status);
}

void discard(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace tandem
