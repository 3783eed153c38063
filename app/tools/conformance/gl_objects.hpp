#pragma once

#include "devices/gl/context.hpp"
#include "devices/gl/object.hpp"
#include "tools/conformance/sharing.hpp"

namespace app::conformance {

GLenum target_of(ObjectKind shape);

/// Tells whether only glTexImage, and not glTexStorage, takes this format.
bool needs_mutable_storage(const tandem::Format& format);

void give_storage(const gl::Object& object, const Spec& spec);

/// Does OpenGL's part of Subject::upload and Subject::download.
class GlStaging {
 public:
  GlStaging();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  void upload(const gl::Object& object, const Spec& spec) const;
  void download(const gl::Object& object, const Spec& spec, std::size_t offset,
                std::size_t delay) const;

 private:
  gl::Object buffer_{GL_BUFFER};
  gl::Object ballast_{GL_BUFFER};
  std::span<std::byte> bytes_;
};

}  // namespace app::conformance
