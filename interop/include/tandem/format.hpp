#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace tandem {

/// The last four exist only in OpenGL's compatibility profile.
enum class Channels { r, rg, rgba, bgra, luminance, alpha, luminance_alpha, intensity };

enum class Encoding { unorm, snorm, srgb, floating, unsigned_integer, signed_integer };

/// An image format that CUDA can address.
struct Format {
  std::string_view name;
  Channels channels = Channels::r;
  unsigned bits = 8;  ///< Of each channel.
  Encoding encoding = Encoding::unorm;
  unsigned gl = 0;    ///< The internal format, or 0 if OpenGL has none.
  int vulkan = 0;     ///< The VkFormat, or 0 if Vulkan has none.
  bool sized = true;  ///< False for GL_RGBA and its kind, where the driver chooses the bits.

  [[nodiscard]] unsigned channel_count() const;
  [[nodiscard]] std::size_t texel_size() const { return channel_count() * bits / 8; }
  /// Whether gl::Image takes it. Vulkan images may have any format whose `vulkan` is set.
  [[nodiscard]] bool registrable() const;
};

/// Every shareable format, grouped by channels.
std::span<const Format> formats();

}  // namespace tandem
