#pragma once

#include <cstdio>

namespace app {

/// Sends what CUDA kernels print to stderr, for commands whose stdout carries a file. The driver
/// prints to C's `stdout`, which glibc lets a program assign, and std::cout keeps the original.
inline void send_kernel_output_to_stderr() { stdout = stderr; }

}  // namespace app
