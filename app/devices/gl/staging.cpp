#include "devices/gl/staging.hpp"

#include <algorithm>

#include "devices/formats.hpp"
#include "devices/gl/renderer.hpp"

namespace app::gl {
namespace {

// This is a cache line, and a multiple of every pixel's size.
constexpr std::size_t slot_alignment = 64;

/// Returns the y, z, width, height and depth of a part of an image, in the type that OpenGL takes.
std::array<GLint, 5> region_of(const Resource& image, const Chunk& part) {
  const auto [y, z, size] = box_of(image, part.offset, part.size);
  return std::bit_cast<std::array<GLint, 5>>(std::array<unsigned, 5>{y, z, size.x, size.y, size.z});
}

}  // namespace

Staging::Staging(const Renderer& renderer, std::span<const Chunk> parts, std::size_t slots)
    : renderer_(renderer),
      slot_bytes_((std::ranges::max(parts, {}, &Chunk::size).size + slot_alignment - 1) /
                  slot_alignment * slot_alignment),
      fences_(slots) {
  memory_ = allocate_mapped(buffer_, slots * slot_bytes_, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
}

void Staging::download(const Chunk& part, std::size_t slot) {
  const Resource& resource = renderer_.plan().resources[part.resource];
  const GLuint name = renderer_.object(part.resource).name();
  if (resource.kind == Kind::buffer) {
    glCopyNamedBufferSubData(name, buffer_.name(), static_cast<GLintptr>(part.offset),
                             static_cast<GLintptr>(offset(slot)),
                             static_cast<GLsizeiptr>(part.size));
  } else {
    const ApiFormat& format = api_format(resource.format);
    const auto [y, z, width, height, depth] = region_of(resource, part);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    if (resource.is_volume()) {
      glGetTextureSubImage(name, 0, 0, y, z, width, height, depth, format.gl_channels,
                           format.gl_type, static_cast<GLsizei>(part.size),
                           as_pointer(offset(slot)));
    } else {
      glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer_.storage(part.resource).framebuffer.name());
      glReadPixels(0, y, width, height, format.gl_channels, format.gl_type,
                   as_pointer(offset(slot)));
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  }
  fences_[slot % slots()].place();
  check_errors();
}

void copy_from_buffer(const Renderer& renderer, const Chunk& part, GLuint buffer,
                      std::size_t offset) {
  const Resource& resource = renderer.plan().resources[part.resource];
  const GLuint name = renderer.object(part.resource).name();
  if (resource.kind == Kind::buffer) {
    glCopyNamedBufferSubData(buffer, name, static_cast<GLintptr>(offset),
                             static_cast<GLintptr>(part.offset),
                             static_cast<GLsizeiptr>(part.size));
  } else {
    const ApiFormat& format = api_format(resource.format);
    const auto [y, z, width, height, depth] = region_of(resource, part);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    if (resource.is_volume()) {
      glTextureSubImage3D(name, 0, 0, y, z, width, height, depth, format.gl_channels,
                          format.gl_type, as_pointer(offset));
    } else {
      glTextureSubImage2D(name, 0, 0, y, width, height, format.gl_channels, format.gl_type,
                          as_pointer(offset));
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }
}

void Staging::upload(const Chunk& part, std::size_t slot) {
  copy_from_buffer(renderer_, part, buffer_.name(), offset(slot));
  fences_[slot % slots()].place();
  check_errors();
}

std::byte* Staging::wait(std::size_t slot) {
  fences_[slot % slots()].wait();
  return &memory_[offset(slot)];
}

}  // namespace app::gl
