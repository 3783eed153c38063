// What the library learns from OpenGL alone, on any driver.

#include "gl/storage.hpp"
#include "gl_fixture.hpp"

namespace tandem::test {
namespace {

gl::Image share(const GlName& object) { return {object.name(), object.target()}; }

TEST_F(Gl, RefusesDepthPackedThreeChannelAndSrgbFormats) {
  EXPECT_REFUSED(share(Texture2d(GL_DEPTH_COMPONENT32F)), unsupported_format, "into a GL_R32F");
  EXPECT_REFUSED(share(Texture2d(GL_DEPTH24_STENCIL8)), unsupported_format, "depth or stencil");
  EXPECT_REFUSED(share(Texture2d(GL_RGB10_A2)), unsupported_format, "convert it to GL_RGBA16F");
  EXPECT_REFUSED(share(Texture2d(GL_R11F_G11F_B10F)), unsupported_format, "packed");
  EXPECT_REFUSED(share(Texture2d(GL_RGB8)), unsupported_format, "really holds four channels");
  EXPECT_REFUSED(share(Texture2d(GL_RGB32F)), unsupported_format, "its RGBA form");
  EXPECT_REFUSED(share(Texture2d(GL_SRGB8_ALPHA8)), unsupported_format, "glTextureView");
  EXPECT_REFUSED(share(Texture2d(GL_R8_SNORM)), unsupported_format, "convert it to R, RG or RGBA");
}

TEST_F(Gl, RefusesMultisampling) {
  const GlName renderbuffer(GL_RENDERBUFFER);
  glNamedRenderbufferStorageMultisample(renderbuffer.name(), 4, GL_RGBA8, 8, 8);
  EXPECT_REFUSED(share(renderbuffer), unsupported_format, "resolve it");
  const GlName texture(GL_TEXTURE_2D_MULTISAMPLE);
  glTextureStorage2DMultisample(texture.name(), 4, GL_RGBA8, 8, 8, GL_TRUE);
  EXPECT_REFUSED(share(texture), unsupported_format, "resolve it");
}

TEST_F(Gl, RefusesWrongNamesAndTargets) {
  EXPECT_REFUSED(gl::Buffer(4711), invalid_argument, "buffer 4711 does not exist");
  EXPECT_REFUSED(gl::Buffer(GlName(GL_BUFFER).name()), invalid_argument, "give it storage");
  EXPECT_REFUSED(share(GlName(GL_TEXTURE_2D)), invalid_argument, "is empty");
  const GlName line(GL_TEXTURE_1D);
  glTextureStorage1D(line.name(), 1, GL_RGBA8, 8);
  EXPECT_REFUSED(share(line), invalid_argument, "2D array or cube");
  EXPECT_REFUSED(gl::Image(1, GL_TEXTURE_3D, Usage::read_only, gl::Gather::yes), invalid_argument,
                 "only from 2D");
}

TEST(GlCoreProfile, RefusesAnotherTarget) {
  devices().gl();
  EXPECT_REFUSED(gl::Image(Texture2d(GL_RGBA8).name(), GL_TEXTURE_3D), invalid_argument,
                 "pass its own target");
}

TEST_F(Gl, RefusesToWorkWithoutACurrentContext) {
  context->release();
  EXPECT_REFUSED(gl::Buffer(1), no_current_context, "make it current");
  EXPECT_REFUSED(gl::cuda_device(), no_current_context, "make it current");
}

TEST_F(Gl, NoticesNewSizesNewLevelsAndDeletion) {
  using namespace gl::detail;
  const Functions& functions = Context::current().functions();
  auto buffer = std::make_unique<GlBuffer>(64);
  const Object object{buffer->name(), GL_BUFFER};
  const Storage registered = inspect(functions, object);
  EXPECT_NO_THROW(require_unchanged(functions, object, registered));
  buffer->reallocate(128);
  EXPECT_REFUSED(require_unchanged(functions, object, registered), storage_changed, "reallocated");
  buffer.reset();
  EXPECT_REFUSED(require_unchanged(functions, object, registered), storage_changed, "deleted");

  const GlName texture(GL_TEXTURE_2D);
  app::conformance::give_storage(texture, {{}, app::conformance::format_named("RGBA"), {33, 17}});
  const Object image{texture.name(), GL_TEXTURE_2D};
  const Storage one_level = inspect(functions, image);
  glGenerateTextureMipmap(texture.name());
  EXPECT_EQ(inspect(functions, image).levels, 6);
  EXPECT_REFUSED(require_unchanged(functions, image, one_level), storage_changed, "reallocated");
}

TEST_F(Gl, RefusesTheMipLevelsOfAMutableCube) {
  using namespace gl::detail;
  using app::conformance::format_named;
  const auto require_level = [](const char* format, unsigned level) {
    const GlName cube(GL_TEXTURE_CUBE_MAP);
    app::conformance::give_storage(cube, {{.mipmapped = true}, format_named(format), {8, 8}});
    const Object object{cube.name(), cube.target()};
    const Storage storage = inspect(Context::current().functions(), object);
    EXPECT_EQ(storage.levels, 4);
    require_reliable_level(object, storage, level);
  };
  EXPECT_NO_THROW(require_level("RGBA8", 3));
  EXPECT_NO_THROW(require_level("RGBA", 0));
  EXPECT_REFUSED(require_level("RGBA", 1), unsupported_format, "glTexStorage2D");
}

TEST_F(Gl, CountsOnlyTheLevelsOfARegularChain) {
  const auto levels_with_third = [](GLint format, GLsizei side) {
    const GlName texture(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    for (const GLint level : {0, 1, 2, 3}) {
      const GLsizei size = level == 2 ? side : 8 >> level;
      glTexImage2D(GL_TEXTURE_2D, level, level == 2 ? format : GL_RGBA8, size, size, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, nullptr);
    }
    using namespace gl::detail;
    return inspect(Context::current().functions(), {texture.name(), GL_TEXTURE_2D}).levels;
  };
  EXPECT_EQ(levels_with_third(GL_RGBA8, 2), 4);
  EXPECT_EQ(levels_with_third(GL_RGBA8, 5), 2);
  EXPECT_EQ(levels_with_third(GL_RGBA32F, 2), 2);
}

TEST_F(Gl, AcceptsEveryRegistrableFormat) {
  using namespace gl::detail;
  const Functions& functions = Context::current().functions();
  for (const Format& format : formats()) {
    if (!format.registrable()) continue;
    const GlName texture(GL_TEXTURE_2D);
    app::conformance::give_storage(texture, {{}, format, {5, 3}});
    const Object object{texture.name(), GL_TEXTURE_2D};
    EXPECT_NO_THROW(require_registrable(functions, object, inspect(functions, object)))
        << format.name;
  }
}

TEST_F(Gl, SaysWhenThereIsNoCuda) {
  const std::string reason = why_no_cuda();
  if (reason.empty()) SKIP_INAPPLICABLE() << "it needs CUDA_VISIBLE_DEVICES to be empty";
  EXPECT_REFUSED(share(Texture2d(GL_RGBA8)), no_cuda_device, reason);
}

}  // namespace
}  // namespace tandem::test
