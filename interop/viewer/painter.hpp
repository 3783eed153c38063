#pragma once

#include "canvas.hpp"
#include "view.hpp"

namespace tandem::viewer {

/// Draws a Canvas over the whole window. Its GL objects last as long as the window's context,
/// which frees them.
class Painter {
 public:
  Painter();

  void draw(const Canvas& canvas, const Picture& picture, const View& view, Point window) const;

 private:
  struct Functions : gl::detail::Functions {
    // NOLINTBEGIN(readability-identifier-naming)
    TANDEM_GL_FUNCTION(PFNGLCREATESHADERPROGRAMVPROC, glCreateShaderProgramv);
    TANDEM_GL_FUNCTION(PFNGLGETPROGRAMIVPROC, glGetProgramiv);
    TANDEM_GL_FUNCTION(PFNGLGETPROGRAMINFOLOGPROC, glGetProgramInfoLog);
    TANDEM_GL_FUNCTION(PFNGLCREATEPROGRAMPIPELINESPROC, glCreateProgramPipelines);
    TANDEM_GL_FUNCTION(PFNGLUSEPROGRAMSTAGESPROC, glUseProgramStages);
    TANDEM_GL_FUNCTION(PFNGLBINDPROGRAMPIPELINEPROC, glBindProgramPipeline);
    TANDEM_GL_FUNCTION(PFNGLCREATEVERTEXARRAYSPROC, glCreateVertexArrays);
    TANDEM_GL_FUNCTION(PFNGLBINDVERTEXARRAYPROC, glBindVertexArray);
    TANDEM_GL_FUNCTION(PFNGLBINDTEXTUREUNITPROC, glBindTextureUnit);
    TANDEM_GL_FUNCTION(PFNGLPROGRAMUNIFORM1IPROC, glProgramUniform1i);
    TANDEM_GL_FUNCTION(PFNGLPROGRAMUNIFORM2FPROC, glProgramUniform2f);
    TANDEM_GL_FUNCTION(decltype(&::glViewport), glViewport);
    TANDEM_GL_FUNCTION(decltype(&::glDrawArrays), glDrawArrays);
    // NOLINTEND(readability-identifier-naming)
  };

  GLuint link(GLenum stage, const char* source) const;

  Functions gl_{gl::detail::Context::current().functions()};
  GLuint fragment_;
};

}  // namespace tandem::viewer
