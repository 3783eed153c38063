#pragma once

#include <tandem/error.hpp>

#include <format>

namespace tandem::detail {

[[noreturn]] void throw_error(ErrorCode code, cudaError_t status, std::string_view text,
                              std::format_args values);

template <class... Values>
[[noreturn]] void fail(ErrorCode code, std::format_string<const Values&...> text,
                       const Values&... values) {
  throw_error(code, cudaSuccess, text.get(), std::make_format_args(values...));
}

/// tandem::check for calls that a user can make fail. The message is "CUDA could not <action>",
/// the status, and `remedy` unless the status has a remedy of its own.
void check_cuda(cudaError_t status, std::string_view action, std::string_view remedy);

}  // namespace tandem::detail
