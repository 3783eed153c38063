#pragma once

// Facts of made-up machines.

#include <tandem/diagnosis.hpp>

namespace tandem::diagnosis {

inline constexpr std::uint64_t gibibyte = 1ULL << 30;

inline const Gpu rtx{.name = "RTX 4070",
                     .uuid = "aaaa",
                     .capability = 89,
                     .total_bytes = 12 * gibibyte,
                     .free_bytes = 11 * gibibyte};
inline const Gpu second_rtx{.name = "RTX 3060", .uuid = "bbbb", .capability = 86};
inline const GraphicsDevice on_rtx{.name = rtx.name, .uuid = rtx.uuid, .vendor = Vendor::nvidia};
inline const GraphicsDevice on_intel{.name = "Intel Iris Xe", .uuid = "1111"};
inline const GraphicsDevice on_llvmpipe{
    .name = "llvmpipe", .uuid = "2222", .vendor = Vendor::software};

/// One NVIDIA GPU that does everything, with Mesa installed beside its driver.
inline Facts healthy_machine() {
  return {.cuda = Cuda{.driver_version = 13000, .devices = {rtx}},
          .driver = {"580.95", {rtx}},
          .egl = {{on_rtx, on_llvmpipe}},
          .vulkan = {{on_llvmpipe, on_rtx}},
          .window = on_rtx,
          .libraries = {{Api::gl, "libEGL_nvidia.so.0"},
                        {Api::vulkan, "libGLX_nvidia.so.0"},
                        {Api::gl, "libEGL_nvidia.so.0", "/egl/10_nvidia.json"},
                        {Api::vulkan, "libGLX_nvidia.so.0", "/icd/nvidia.json"}},
          .attempts = {{"gl-cuda", {Ability::gl, Ability::cuda, Ability::gl_sharing}},
                       {"vk-cuda", {Ability::vulkan, Ability::cuda, Ability::vulkan_sharing}},
                       {"gl-cuda-copy", {Ability::gl, Ability::cuda}}}};
}

}  // namespace tandem::diagnosis
