#pragma once

// Passes that any plan can add. They are kernels in the dialect, so every backend has them.

#include "plan/frame.hpp"

namespace app {

/// A kernel that runs once for each element of a resource.
struct ElementPass {
  KernelId kernel = 0;
  Size3 threads;

  void record(Frame& frame) const {
    frame.cover(kernel, threads, {threads.x, threads.y, threads.z});
  }
};

/// Adds a pass that sets a buffer or image to zero.
ElementPass add_clear(Plan& plan, ResourceId id);
/// Adds a pass that copies between two resources of one format and shape.
ElementPass add_copy(Plan& plan, ResourceId from, ResourceId to);

/// Lets earlier kernels decide how many threads a kernel in the dialect needs along x, by leaving
/// that number in a uint buffer. Blocks past it end at once, so the dispatch gives only an upper
/// bound. That needs no indirect launch, which CUDA's streams lack.
void take_thread_count(Kernel& kernel, ResourceId count);

}  // namespace app
