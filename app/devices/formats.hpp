#pragma once

#include <glad/glad.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <stdexcept>

#include "plan/plan.hpp"

namespace app {

/// What the graphics APIs call an image format.
struct ApiFormat {
  ElementFormat format;
  VkFormat vulkan;
  GLenum gl_internal;
  GLenum gl_channels;
  GLenum gl_type;
};

inline const ApiFormat& api_format(ElementFormat format) {
  static constexpr std::array<ApiFormat, image_formats.size()> table{
      {{rgba8, VK_FORMAT_R8G8B8A8_UNORM, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
       {rgba16f, VK_FORMAT_R16G16B16A16_SFLOAT, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
       {rgba32f, VK_FORMAT_R32G32B32A32_SFLOAT, GL_RGBA32F, GL_RGBA, GL_FLOAT},
       {rg32f, VK_FORMAT_R32G32_SFLOAT, GL_RG32F, GL_RG, GL_FLOAT},
       {r32f, VK_FORMAT_R32_SFLOAT, GL_R32F, GL_RED, GL_FLOAT}}};
  const auto* found = std::ranges::find(table, format, &ApiFormat::format);
  if (found == table.end()) throw std::logic_error("not an image format");
  return *found;
}

}  // namespace app
