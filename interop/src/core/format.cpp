#include <GL/gl.h>
#include <GL/glext.h>
#include <tandem/format.hpp>

#include <array>

namespace tandem {
namespace {

using enum Channels;
using enum Encoding;

/// VkFormat values are fixed by the specification. They are spelt as numbers so that the OpenGL
/// half builds without Vulkan's headers: each family runs on from its first member.
struct VulkanFamily {
  int unorm8;   ///< Then SNORM, USCALED, SSCALED, UINT, SINT, SRGB.
  int unorm16;  ///< Then SNORM, USCALED, SSCALED, UINT, SINT, SFLOAT.
  int uint32;   ///< Then SINT, SFLOAT.
};

constexpr VulkanFamily vulkan_r{9, 70, 98};
constexpr VulkanFamily vulkan_rg{16, 77, 101};
constexpr VulkanFamily vulkan_rgba{37, 91, 107};
constexpr int vulkan_bgra8 = 44;

// clang-format off
#define MODERN(G, UNSIZED, channels, family)                                      \
  Format{#G "8", channels, 8, unorm, GL_##G##8, (family).unorm8},                 \
  Format{#G "16", channels, 16, unorm, GL_##G##16, (family).unorm16},             \
  Format{#G "16F", channels, 16, floating, GL_##G##16F, (family).unorm16 + 6},    \
  Format{#G "32F", channels, 32, floating, GL_##G##32F, (family).uint32 + 2},     \
  Format{#G "8UI", channels, 8, unsigned_integer, GL_##G##8UI, (family).unorm8 + 4},     \
  Format{#G "16UI", channels, 16, unsigned_integer, GL_##G##16UI, (family).unorm16 + 4}, \
  Format{#G "32UI", channels, 32, unsigned_integer, GL_##G##32UI, (family).uint32},      \
  Format{#G "8I", channels, 8, signed_integer, GL_##G##8I, (family).unorm8 + 5},         \
  Format{#G "16I", channels, 16, signed_integer, GL_##G##16I, (family).unorm16 + 5},     \
  Format{#G "32I", channels, 32, signed_integer, GL_##G##32I, (family).uint32 + 1},      \
  Format{#UNSIZED, channels, 8, unorm, GL_##UNSIZED, 0, false},                   \
  Format{#G "8_SNORM", channels, 8, snorm, GL_##G##8_SNORM, (family).unorm8 + 1}, \
  Format{#G "16_SNORM", channels, 16, snorm, GL_##G##16_SNORM, (family).unorm16 + 1}

#define LEGACY(G, UNORM8, UNORM16, channels)                              \
  Format{#UNORM8, channels, 8, unorm, GL_##UNORM8},                       \
  Format{#UNORM16, channels, 16, unorm, GL_##UNORM16},                    \
  Format{#G "16F", channels, 16, floating, GL_##G##16F_ARB},              \
  Format{#G "32F", channels, 32, floating, GL_##G##32F_ARB},              \
  Format{#G "8UI", channels, 8, unsigned_integer, GL_##G##8UI_EXT},       \
  Format{#G "16UI", channels, 16, unsigned_integer, GL_##G##16UI_EXT},    \
  Format{#G "32UI", channels, 32, unsigned_integer, GL_##G##32UI_EXT},    \
  Format{#G "8I", channels, 8, signed_integer, GL_##G##8I_EXT},           \
  Format{#G "16I", channels, 16, signed_integer, GL_##G##16I_EXT},        \
  Format{#G "32I", channels, 32, signed_integer, GL_##G##32I_EXT},        \
  Format{#G, channels, 8, unorm, GL_##G, 0, false}
// clang-format on

constexpr std::array table{
    MODERN(R, RED, r, vulkan_r),
    MODERN(RG, RG, rg, vulkan_rg),
    MODERN(RGBA, RGBA, rgba, vulkan_rgba),
    Format{"SRGB8_ALPHA8", rgba, 8, srgb, GL_SRGB8_ALPHA8, vulkan_rgba.unorm8 + 6},
    Format{"BGRA8", bgra, 8, unorm, 0, vulkan_bgra8},
    Format{"BGRA8_SRGB", bgra, 8, srgb, 0, vulkan_bgra8 + 6},
    LEGACY(LUMINANCE, LUMINANCE8, LUMINANCE16, luminance),
    LEGACY(ALPHA, ALPHA8, ALPHA16, alpha),
    LEGACY(LUMINANCE_ALPHA, LUMINANCE8_ALPHA8, LUMINANCE16_ALPHA16, luminance_alpha),
    LEGACY(INTENSITY, INTENSITY8, INTENSITY16, intensity),
};

}  // namespace

unsigned Format::channel_count() const {
  if (channels == rgba || channels == bgra) return 4;
  return channels == rg || channels == luminance_alpha ? 2 : 1;
}

bool Format::registrable() const { return gl != 0 && encoding != snorm && encoding != srgb; }

std::span<const Format> formats() { return table; }

}  // namespace tandem
