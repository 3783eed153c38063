#include "tools/conformance/gl_objects.hpp"

#include <glm/vec3.hpp>

namespace app::conformance {
namespace {

using tandem::Channels;
using tandem::Encoding;

/// Returns the pixel layout and type under which OpenGL converts nothing.
std::pair<GLenum, GLenum> transfer_of(const tandem::Format& format) {
  constexpr std::array<std::array<GLenum, 2>, 8> layouts{
      {{GL_RED, GL_RED_INTEGER},
       {GL_RG, GL_RG_INTEGER},
       {GL_RGBA, GL_RGBA_INTEGER},
       {GL_BGRA, GL_BGRA_INTEGER},
       {GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT},
       {GL_ALPHA, GL_ALPHA_INTEGER},
       {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT},
       {GL_RED, GL_RED_INTEGER}}};
  constexpr std::array<std::array<GLenum, 3>, 3> types{
      {{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT},
       {GL_BYTE, GL_SHORT, GL_INT},
       {GL_NONE, GL_HALF_FLOAT, GL_FLOAT}}};
  const Encoding encoding = format.encoding;
  const bool is_signed = encoding == Encoding::signed_integer || encoding == Encoding::snorm;
  const bool integer =
      encoding == Encoding::signed_integer || encoding == Encoding::unsigned_integer;
  return {layouts.at(static_cast<std::size_t>(format.channels)).at(integer ? 1 : 0),
          types.at(encoding == Encoding::floating ? 2
                   : is_signed                    ? 1
                                                  : 0)
              .at(format.bits / 16)};
}

using Sides = glm::ivec3;

Sides sides_of(Size3 size) { return {size.x, size.y, size.z}; }

bool has_slices(GLenum target) { return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY; }

/// Calls `visit(target, level, sides, offset)` for each image of the texture, which is bound
/// meanwhile. Cubes go face by face: NVIDIA's whole-cube transfers garble mutable ones.
void for_each_image(const gl::Object& texture, const Spec& spec, const auto& visit) {
  const bool cube = texture.target() == GL_TEXTURE_CUBE_MAP;
  glBindTexture(texture.target(), texture.name());
  for (unsigned level = 0; level < spec.levels(); ++level) {
    const Size3 size = spec.level_size(level);
    for (unsigned face = 0; face < (cube ? 6 : 1); ++face) {
      visit(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : texture.target(),
            static_cast<GLint>(level), sides_of(size),
            spec.level_offset(level) + spec.format.texel_size() * size.x * size.y * face);
    }
  }
  glBindTexture(texture.target(), 0);
}

/// This is the only way to get an unsized format.
void give_mutable_storage(const gl::Object& texture, const Spec& spec) {
  const auto [layout, type] = transfer_of(spec.format);
  const auto format = static_cast<GLint>(spec.format.gl);
  for_each_image(texture, spec, [&](GLenum target, GLint level, Sides sides, std::size_t) {
    if (has_slices(target)) {
      glTexImage3D(target, level, format, sides.x, sides.y, sides.z, 0, layout, type, nullptr);
    } else {
      glTexImage2D(target, level, format, sides.x, sides.y, 0, layout, type, nullptr);
    }
  });
  glTextureParameteri(texture.name(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTextureParameteri(texture.name(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void copy_image(const gl::Object& from, const gl::Object& to, const Spec& spec) {
  const Sides sides = sides_of(spec.size);
  glCopyImageSubData(from.name(), from.target(), 0, 0, 0, 0, to.name(), to.target(), 0, 0, 0, 0,
                     sides.x, sides.y, 1);
}

}  // namespace

GLenum target_of(ObjectKind shape) {
  constexpr std::array<GLenum, 7> targets{
      GL_BUFFER,           GL_TEXTURE_2D,        GL_TEXTURE_3D,  GL_TEXTURE_2D_ARRAY,
      GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_RENDERBUFFER};
  return targets.at(static_cast<std::size_t>(shape));
}

bool needs_mutable_storage(const tandem::Format& format) {
  return !format.sized || format.channels > Channels::bgra;
}

void give_storage(const gl::Object& object, const Spec& spec) {
  const Sides sides = sides_of(spec.size);
  const auto levels = static_cast<GLsizei>(spec.levels());
  if (spec.is_buffer()) {
    glNamedBufferData(object.name(), static_cast<GLsizeiptr>(spec.bytes()), nullptr,
                      GL_DYNAMIC_COPY);
  } else if (object.target() == GL_RENDERBUFFER) {
    glNamedRenderbufferStorage(object.name(), spec.format.gl, sides.x, sides.y);
  } else if (needs_mutable_storage(spec.format)) {
    give_mutable_storage(object, spec);
  } else if (has_slices(object.target())) {
    glTextureStorage3D(object.name(), levels, spec.format.gl, sides.x, sides.y, sides.z);
  } else {
    glTextureStorage2D(object.name(), levels, spec.format.gl, sides.x, sides.y);
  }
  gl::check_errors();
}

GlStaging::GlStaging()
    : bytes_(gl::allocate_mapped(buffer_, staging_bytes, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)) {
  glNamedBufferStorage(ballast_.name(), ballast_bytes, nullptr, 0);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl::check_errors();
}

void GlStaging::upload(const gl::Object& object, const Spec& spec) const {
  if (spec.is_buffer()) {
    glCopyNamedBufferSubData(buffer_.name(), object.name(), 0, 0,
                             static_cast<GLsizeiptr>(spec.bytes()));
  } else if (object.target() == GL_RENDERBUFFER) {
    const gl::Object texture(GL_TEXTURE_2D);
    give_storage(texture, spec);
    upload(texture, spec);
    copy_image(texture, object, spec);
  } else {
    const auto [layout, type] = transfer_of(spec.format);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.name());
    for_each_image(object, spec, [&](GLenum target, GLint level, Sides sides, std::size_t from) {
      if (has_slices(target)) {
        glTexSubImage3D(target, level, 0, 0, 0, sides.x, sides.y, sides.z, layout, type,
                        gl::as_pointer(from));
      } else {
        glTexSubImage2D(target, level, 0, 0, sides.x, sides.y, layout, type, gl::as_pointer(from));
      }
    });
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }
  gl::check_errors();
}

void GlStaging::download(const gl::Object& object, const Spec& spec, std::size_t offset,
                         std::size_t delay) const {
  if (spec.is_buffer()) {
    const auto size = static_cast<GLsizeiptr>(spec.bytes());
    const auto start = static_cast<GLintptr>(offset);
    const GLsizeiptr half = size / 2;
    glCopyNamedBufferSubData(object.name(), buffer_.name(), 0, start, half);
    for (std::size_t done = 0; done < delay; done += ballast_bytes) {
      glClearNamedBufferSubData(ballast_.name(), GL_R32UI, 0,
                                static_cast<GLsizeiptr>(std::min(delay - done, ballast_bytes)),
                                GL_RED_INTEGER, GL_UNSIGNED_INT, &done);
    }
    glCopyNamedBufferSubData(object.name(), buffer_.name(), half, start + half, size - half);
  } else if (object.target() == GL_RENDERBUFFER) {
    const gl::Object texture(GL_TEXTURE_2D);
    give_storage(texture, spec);
    copy_image(object, texture, spec);
    download(texture, spec, offset, delay);
  } else {
    const auto [layout, type] = transfer_of(spec.format);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    for_each_image(object, spec, [&](GLenum target, GLint level, Sides, std::size_t to) {
      glGetTexImage(target, level, layout, type, gl::as_pointer(offset + to));
    });
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  }
  gl::check_errors();
}

}  // namespace app::conformance
