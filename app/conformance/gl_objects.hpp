#pragma once

#include <glad/glad.h>

#include "conformance/sharing.hpp"

namespace app::conformance {

/// A context of the compatibility profile, where the legacy formats exist, on the same GPU as the
/// headless one of `devices`. It is current from creation.
class CompatibilityContext {
 public:
  explicit CompatibilityContext(Devices& devices);
  CompatibilityContext(const CompatibilityContext&) = delete;
  CompatibilityContext& operator=(const CompatibilityContext&) = delete;
  ~CompatibilityContext();

  void make_current() const;
  /// Leaves the thread with no context.
  void release() const noexcept;

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
};

/// Owns a buffer, a renderbuffer or a texture of any target.
class GlName {
 public:
  explicit GlName(GLenum target);
  GlName(const GlName&) = delete;
  GlName& operator=(const GlName&) = delete;
  ~GlName();

  [[nodiscard]] GLenum target() const { return target_; }
  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLenum target_;
  GLuint name_ = 0;
};

GLenum target_of(Shape shape);

void give_storage(const GlName& object, const Spec& spec);

/// GL's side of Subject::upload and Subject::download.
class GlStaging {
 public:
  GlStaging();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  void upload(const GlName& object, const Spec& spec) const;
  void download(const GlName& object, const Spec& spec, std::size_t offset,
                std::size_t delay) const;

 private:
  GlName buffer_{GL_BUFFER};
  GlName ballast_{GL_BUFFER};
  std::span<std::byte> bytes_;
};

}  // namespace app::conformance
