#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>
#if __cplusplus >= 202002L
#include <source_location>
#endif

namespace tandem {

enum class ErrorCode {
  cuda_call,           ///< A CUDA call failed; see Error::cuda_status().
  vulkan_call,         ///< A Vulkan call failed.
  gl_call,             ///< An OpenGL call failed.
  no_cuda_device,      ///< There is no driver, or it shows no device.
  no_current_context,  ///< The GL context is not current, or the vulkan::Context is closed.
  no_window,           ///< The viewer cannot start, open a window or answer.
  device_mismatch,     ///< Graphics and CUDA are not on the same GPU.
  missing_feature,     ///< An extension is missing, or was not enabled.
  not_exportable,      ///< The driver cannot share this object.
  unsupported_format,  ///< CUDA cannot address this image format.
  invalid_argument,    ///< A name, size, offset or level makes no sense.
  already_accessed,    ///< The resource is in a live Access, or listed twice.
  not_accessed,        ///< The resource is not part of this Access, or the Access has ended.
  wrong_element_type,  ///< The element type does not fit the resource.
  wrong_usage,         ///< Writing what is read-only, or reading what is write-discard.
  storage_changed,     ///< A GL object was reallocated or deleted while registered.
  out_of_order,        ///< A semaphore's signals and waits break its rules.
  timeout,             ///< A signal did not come.
};

/// Everything that the library throws. what() names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, cudaError_t cuda_status = cudaSuccess)
      : std::runtime_error(message), code_(code), cuda_status_(cuda_status) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }
  [[nodiscard]] cudaError_t cuda_status() const noexcept { return cuda_status_; }

 private:
  ErrorCode code_;
  cudaError_t cuda_status_;
};

namespace detail {
void check_at(cudaError_t status, const char* file, unsigned line);
}

/// Throws an Error with the status's name and the caller's place unless `status` is cudaSuccess.
/// Clears the runtime's last error, so that a later launch is not blamed for it.
#if __cplusplus >= 202002L
inline void check(cudaError_t status,
                  std::source_location place = std::source_location::current()) {
  detail::check_at(status, place.file_name(), place.line());
}
#else
inline void check(cudaError_t status, const char* file = __builtin_FILE(),
                  unsigned line = __builtin_LINE()) {
  detail::check_at(status, file, line);
}
#endif

/// For destructors, which cannot throw: clears the runtime's last error and carries on.
void discard(cudaError_t status) noexcept;

}  // namespace tandem
