#include "gl/storage.hpp"

#include <tandem/format.hpp>

#include <algorithm>
#include <bit>

#include "core/fail.hpp"
#include "gl/functions.hpp"

namespace tandem::gl::detail {

using tandem::detail::fail;

namespace {

bool is_one_of(auto value, std::initializer_list<GLenum> choices) {
  return std::ranges::count(choices, static_cast<GLenum>(value)) != 0;
}

bool has_mipmaps(GLenum target) {
  return is_one_of(target,
                   {GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP});
}

GLint level_parameter(const Functions& gl, GLuint name, GLint level, GLenum parameter) {
  GLint value = 0;
  gl.glGetTextureLevelParameteriv(name, level, parameter, &value);
  return value;
}

Storage inspect_renderbuffer(const Functions& gl, GLuint name) {
  const auto get = [&](GLenum parameter) {
    GLint value = 0;
    gl.glGetNamedRenderbufferParameteriv(name, parameter, &value);
    return value;
  };
  return {.target = GL_RENDERBUFFER,
          .width = get(GL_RENDERBUFFER_WIDTH),
          .height = get(GL_RENDERBUFFER_HEIGHT),
          .format = get(GL_RENDERBUFFER_INTERNAL_FORMAT),
          .samples = get(GL_RENDERBUFFER_SAMPLES)};
}

/// glTexImage can give a level any size and format, and CUDA knows only regular mip chains.
bool continues_chain(const Functions& gl, GLuint name, const Storage& first, GLint level) {
  const auto get = [&](GLenum parameter) { return level_parameter(gl, name, level, parameter); };
  const auto halved = [&](GLint64 side) { return std::max<GLint64>(side >> level, 1); };
  return get(GL_TEXTURE_WIDTH) == halved(first.width) &&
         get(GL_TEXTURE_HEIGHT) == halved(first.height) &&
         get(GL_TEXTURE_DEPTH) ==
             (first.target == GL_TEXTURE_3D ? halved(first.depth) : first.depth) &&
         get(GL_TEXTURE_INTERNAL_FORMAT) == first.format;
}

Storage inspect_texture(const Functions& gl, const Object& texture) {
  const GLuint name = texture.name;
  const auto get = [&](GLenum parameter) { return level_parameter(gl, name, 0, parameter); };
  GLint target = 0;
  gl.glGetTextureParameteriv(name, GL_TEXTURE_TARGET, &target);
  // Mesa's compatibility profile rejects that query, so there the caller's word is taken.
  if (target == 0 && gl.glGetError() != GL_NO_ERROR) target = static_cast<GLint>(texture.target);
  Storage storage{.target = static_cast<GLenum>(target),
                  .width = get(GL_TEXTURE_WIDTH),
                  .height = get(GL_TEXTURE_HEIGHT),
                  .depth = get(GL_TEXTURE_DEPTH),
                  .format = get(GL_TEXTURE_INTERNAL_FORMAT),
                  .samples = get(GL_TEXTURE_SAMPLES)};
  if (!has_mipmaps(storage.target)) return storage;
  const auto longest = std::max<GLint64>(
      {storage.width, storage.height, storage.target == GL_TEXTURE_3D ? storage.depth : 1});
  const auto most = static_cast<GLint>(std::bit_width(static_cast<std::uint64_t>(longest)));
  GLint immutable = GL_FALSE;
  gl.glGetTextureParameteriv(name, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
  storage.mutable_cube = storage.target == GL_TEXTURE_CUBE_MAP && immutable == GL_FALSE;
  while (storage.levels < most &&
         (immutable == GL_FALSE ? continues_chain(gl, name, storage, storage.levels)
                                : level_parameter(gl, name, storage.levels, GL_TEXTURE_WIDTH) != 0))
    ++storage.levels;
  return storage;
}

std::string_view why_unshareable(GLint format) {
  if (is_one_of(format, {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24,
                         GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT32F, GL_DEPTH_STENCIL,
                         GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8, GL_STENCIL_INDEX8})) {
    return "a depth or stencil format, which CUDA cannot address: draw the values into a GL_R32F "
           "or GL_R8UI texture and share that";
  }
  if (is_one_of(format, {GL_RGB10_A2, GL_RGB10_A2UI, GL_R11F_G11F_B10F, GL_RGB9_E5, GL_RGB565,
                         GL_RGB5_A1, GL_RGBA4, GL_R3_G3_B2, GL_RGB10, GL_RGB5, GL_RGB4})) {
    return "a packed format, which CUDA cannot address: convert it to GL_RGBA16F or GL_RGBA8 with "
           "glBlitFramebuffer";
  }
  if (is_one_of(format, {GL_RGB, GL_RGB8, GL_SRGB, GL_SRGB8})) {
    return "a three-channel format such as GL_RGB8, which really holds four channels: use GL_RGBA8";
  }
  if (is_one_of(format, {GL_RGB16, GL_RGB16F, GL_RGB32F, GL_RGB8UI, GL_RGB16UI, GL_RGB32UI,
                         GL_RGB8I, GL_RGB16I, GL_RGB32I})) {
    return "a three-channel format, and CUDA's images have one, two or four: use its RGBA form";
  }
  if (is_one_of(format, {GL_SRGB_ALPHA, GL_SRGB8_ALPHA8})) {
    return "an sRGB format, which CUDA does not promise to register: allocate GL_RGBA8, and draw "
           "through an sRGB glTextureView of it";
  }
  return "a format that CUDA cannot register: convert it to R, RG or RGBA with 8, 16, 16F, 32F, "
         "8UI, 16UI, 32UI, 8I, 16I or 32I";
}

bool has_border(const Functions& gl, const Object& object) {
  // Only the compatibility profile has borders, or the query for them.
  return has_mipmaps(object.target) &&
         (gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0 &&
         level_parameter(gl, object.name, 0, GL_TEXTURE_BORDER) != 0;
}

void require_registrable_image(const Functions& gl, const Object& object, const Storage& storage) {
  if (storage.samples > 0) {
    fail(ErrorCode::unsupported_format,
         "{} is multisampled, which CUDA cannot address: resolve it into a single-sample image "
         "with glBlitFramebuffer and share that",
         object.label());
  }
  if (!has_mipmaps(object.target) &&
      !is_one_of(object.target, {GL_TEXTURE_RECTANGLE, GL_RENDERBUFFER})) {
    fail(
        ErrorCode::invalid_argument,
        "{} has target {:#x}: use a renderbuffer, or a 2D, rectangle, 3D, 2D array or cube texture",
        object.label(), object.target);
  }
  if (std::ranges::none_of(formats(), [&](const Format& format) {
        return format.registrable() && format.gl == static_cast<GLenum>(storage.format);
      })) {
    fail(ErrorCode::unsupported_format, "{} (format {:#x}) has {}", object.label(), storage.format,
         why_unshareable(storage.format));
  }
  if (has_border(gl, object)) {
    fail(ErrorCode::unsupported_format, "{} has a border, which CUDA forbids: give it border 0",
         object.label());
  }
}

}  // namespace

std::string Object::label() const {
  const char* kind = target == GL_BUFFER         ? "buffer "
                     : target == GL_RENDERBUFFER ? "renderbuffer "
                                                 : "texture ";
  return kind + std::to_string(name);
}

Storage inspect(const Functions& gl, const Object& object) {
  if (object.target == GL_RENDERBUFFER)
    return gl.glIsRenderbuffer(object.name) ? inspect_renderbuffer(gl, object.name) : Storage{};
  if (object.target != GL_BUFFER)
    return gl.glIsTexture(object.name) ? inspect_texture(gl, object) : Storage{};
  if (!gl.glIsBuffer(object.name)) return {};
  Storage storage{.target = GL_BUFFER};
  gl.glGetNamedBufferParameteri64v(object.name, GL_BUFFER_SIZE, &storage.width);
  return storage;
}

void require_registrable(const Functions& gl, const Object& object, const Storage& storage) {
  if (storage.target == 0 || storage.width == 0) {
    fail(ErrorCode::invalid_argument,
         "{} {} in the current context: create it and give it storage before registering it",
         object.label(), storage.target == 0 ? "does not exist" : "is empty");
  }
  if (storage.target != object.target) {
    fail(ErrorCode::invalid_argument, "{} has target {:#x}, not {:#x}: pass its own target",
         object.label(), storage.target, object.target);
  }
  if (object.target != GL_BUFFER) require_registrable_image(gl, object, storage);
}

// On NVIDIA's driver 580, CUDA misses what glTextureSubImage3D wrote to these levels, and OpenGL
// cannot tell how a level was filled.
void require_reliable_level(const Object& object, const Storage& storage, unsigned level) {
  if (level == 0 || !storage.mutable_cube) return;
  fail(ErrorCode::unsupported_format,
       "{} is a cube made by glTexImage2D, and CUDA can miss what OpenGL wrote to its level {}: "
       "allocate it with glTexStorage2D, or use only level 0",
       object.label(), level);
}

void require_unchanged(const Functions& gl, const Object& object, const Storage& registered) {
  const Storage now = inspect(gl, object);
  if (now == registered) return;
  fail(ErrorCode::storage_changed,
       "{} was {} while registered with CUDA: destroy its gl::Buffer or gl::Image first, and "
       "register it again afterwards",
       object.label(), now.target == 0 ? "deleted" : "reallocated");
}

}  // namespace tandem::gl::detail
