#pragma once

#include <glad/glad.h>

#include <stdexcept>

#include "scene/plan.hpp"

namespace app::gl {

struct PixelFormat {
  GLenum internal;
  GLenum channels;
  GLenum type;
};

inline PixelFormat pixel_format(Format format) {
  if (format == rgba8) return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
  if (format == rgba16f) return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
  if (format == rgba32f) return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
  if (format == rg32f) return {GL_RG32F, GL_RG, GL_FLOAT};
  if (format == r32f) return {GL_R32F, GL_RED, GL_FLOAT};
  throw std::logic_error("not an image format");
}

}  // namespace app::gl
