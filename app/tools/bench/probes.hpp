#pragma once

// What the benchmark runs besides the scenes and backends that users choose.

#include "backends/registry.hpp"
#include "plan/scene.hpp"

namespace app {

/// Returns the start of a plan that has nothing to show.
Plan plan_with_display();

/// Returns a constant buffer of floats that are not zeros, which some GPUs move compressed.
Resource ramp(const std::string& name, ElementFormat format, std::size_t elements);

/// Each of `buffers` shared buffers of `bytes` gets 256 points from a kernel; one draw reads them.
extern const Scene hand_over_probe;

/// A kernel writes an RGBA8 image of the viewport's size, and a full-screen draw shows it.
extern const Scene picture_probe;

/// Copies `bytes` from one buffer to another.
extern const Scene copy_probe;

/// Maps and unmaps around each kernel, calling CUDA directly, as NVIDIA's simpleGL sample does.
/// Each kernel must bind one buffer.
BackendInfo gl_one_by_one_backend();

/// Copies to pageable memory with cudaMemcpy, and from there with glTexSubImage. It runs only
/// picture_probe.
BackendInfo gl_pageable_backend();

}  // namespace app
