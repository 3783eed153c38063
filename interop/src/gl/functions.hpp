#pragma once

// Reaches OpenGL through whichever window system the program has loaded, so the library links none.

#include <GL/gl.h>
#include <GL/glext.h>

#include "gl/context.hpp"

namespace tandem::gl::detail {

using Procedure = void (*)();

#define TANDEM_GL_FUNCTION(type, name) type name = get<type>(#name)

/// Entry points are dispatched by the current context, so one table serves a window system.
struct Loader {
  Procedure (*get_proc_address)(const char*);

  template <class Function>
  Function get(const char* name) const {
    return reinterpret_cast<Function>(get_proc_address(name));
  }
};

struct Functions : Loader {
  // NOLINTBEGIN(readability-identifier-naming)
  TANDEM_GL_FUNCTION(decltype(&::glGetError), glGetError);
  TANDEM_GL_FUNCTION(decltype(&::glGetIntegerv), glGetIntegerv);
  TANDEM_GL_FUNCTION(decltype(&::glGetString), glGetString);
  TANDEM_GL_FUNCTION(decltype(&::glIsTexture), glIsTexture);
  TANDEM_GL_FUNCTION(PFNGLGETSTRINGIPROC, glGetStringi);
  TANDEM_GL_FUNCTION(PFNGLISBUFFERPROC, glIsBuffer);
  TANDEM_GL_FUNCTION(PFNGLISRENDERBUFFERPROC, glIsRenderbuffer);
  TANDEM_GL_FUNCTION(PFNGLGETNAMEDBUFFERPARAMETERI64VPROC, glGetNamedBufferParameteri64v);
  TANDEM_GL_FUNCTION(PFNGLGETNAMEDRENDERBUFFERPARAMETERIVPROC, glGetNamedRenderbufferParameteriv);
  TANDEM_GL_FUNCTION(PFNGLGETTEXTUREPARAMETERIVPROC, glGetTextureParameteriv);
  TANDEM_GL_FUNCTION(PFNGLGETTEXTURELEVELPARAMETERIVPROC, glGetTextureLevelParameteriv);
  TANDEM_GL_FUNCTION(PFNGLMEMORYBARRIERPROC, glMemoryBarrier);
  // NOLINTEND(readability-identifier-naming)

  [[nodiscard]] GLint integer(GLenum name) const;
  [[nodiscard]] bool has_extension(std::string_view name) const;
  [[nodiscard]] std::string_view text(GLenum name) const;
  [[nodiscard]] std::string_view renderer() const { return text(GL_RENDERER); }
};

}  // namespace tandem::gl::detail
