#pragma once

#include <tandem/gl.hpp>
#include <tandem/handle.hpp>

#include "support.hpp"
#include "tools/conformance/gl_objects.hpp"

namespace tandem::test {

using GlName = app::gl::Object;

struct Texture2d : GlName {
  explicit Texture2d(GLenum format, int levels = 1) : GlName(GL_TEXTURE_2D) {
    glTextureStorage2D(name(), levels, format, 33, 17);
  }
};

struct GlBuffer : GlName {
  explicit GlBuffer(GLsizeiptr size) : GlName(GL_BUFFER) { reallocate(size); }
  void reallocate(GLsizeiptr size) { glNamedBufferData(name(), size, nullptr, GL_DYNAMIC_COPY); }

  [[nodiscard]] unsigned word(GLintptr index) const {
    unsigned value = 0;
    glGetNamedBufferSubData(name(), 4 * index, 4, &value);
    return value;
  }
};

class Gl : public testing::Test {
 protected:
  void TearDown() override {
    ASSERT_TRUE(context->make_current());
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  }

  std::unique_ptr<app::gl::Context> context = app::gl::open_compatibility_context(devices().gl());
};

}  // namespace tandem::test
