#include "gl_fixture.hpp"
#include "kernels.hpp"

namespace tandem::test {
namespace {

class GlWithCuda : public Gl {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_CUDA();
    check(cudaSetDevice(gl::cuda_device().ordinal));
  }

  /// CUDA writes `first` and onwards, and GL reads it back.
  static void expect_working(const GlBuffer& buffer, const gl::Buffer& shared, unsigned first) {
    gl::Access access(nullptr, {shared});
    count_up(access.span<unsigned>(shared), first);
    access.end();
    EXPECT_EQ(buffer.word(3), first + 3);
  }

  static void expect_working() {
    const GlBuffer buffer(64);
    expect_working(buffer, gl::Buffer(buffer.name()), 100);
  }
};

TEST_F(GlWithCuda, LaunchesAfterARefusedRegistration) {
  EXPECT_REFUSED(gl::Image(Texture2d(GL_RGB10_A2).name(), GL_TEXTURE_2D), unsupported_format, "");
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  expect_working();
}

TEST_F(GlWithCuda, WritesSurfacesAndSamplesMipLevels) {
  const Texture2d texture(GL_RGBA8, 3);
  const std::array<std::uint8_t, 4> orange{255, 51, 0, 255};
  glClearTexImage(texture.name(), 2, GL_RGBA, GL_UNSIGNED_BYTE, orange.data());
  const gl::Image image(texture.name(), GL_TEXTURE_2D);
  gl::Access access(nullptr, {image});
  paint(access.surface<uchar4>(image, 1));
  const Texture<float4> levels = access.texture<float4>(image);
  EXPECT_FLOAT_EQ(sample(levels, 0.5F, 0.5F, 2).y, 0.2F);
  EXPECT_FLOAT_EQ(sample(levels, 0.99F, 0.5F, 1).x, 15.0F / 255);
  EXPECT_REFUSED(access.surface<float4>(image), wrong_element_type, "uchar4");
  EXPECT_REFUSED(access.surface<uchar4>(image, 3), invalid_argument, "its last is 2");
  access.end();

  std::array<std::uint8_t, 4> texel{};
  glGetTextureSubImage(texture.name(), 1, 15, 6, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, 4, &texel);
  EXPECT_THAT(texel, testing::ElementsAre(15, 6, 7, 255));
}

TEST_F(GlWithCuda, RefusesASecondRegistrationWhileTheFirstLives) {
  const GlBuffer buffer(64);
  {
    const gl::Buffer first(buffer.name());
    EXPECT_REFUSED(gl::Buffer(buffer.name(), Usage::read_only), invalid_argument, "already");
    expect_working(buffer, first, 7);
  }
  expect_working(buffer, gl::Buffer(buffer.name()), 11);
}

TEST_F(GlWithCuda, GathersFourTexels) {
  const Texture2d texture(GL_RGBA8);
  const gl::Image image(texture.name(), GL_TEXTURE_2D, Usage::read_write, gl::Gather::yes);
  const gl::Access access(nullptr, {image});
  paint(access.surface<uchar4>(image));
  const float4 reds = gather(access.texture<float4>(image), 5.0F / 33, 0.5F);
  EXPECT_THAT((std::array{255 * reds.x, 255 * reds.y, 255 * reds.z, 255 * reds.w}),
              testing::Pointwise(testing::FloatNear(0.01F), std::array{4, 5, 5, 4}));
}

TEST_F(GlWithCuda, SamplesCubesByFaceAndArraysWhole) {
  const GlName cube(GL_TEXTURE_CUBE_MAP);
  const GlName array(GL_TEXTURE_2D_ARRAY);
  glTextureStorage2D(cube.name(), 1, GL_RGBA32F, 9, 9);
  glTextureStorage3D(array.name(), 1, GL_RGBA32F, 9, 9, 6);
  for (int slice = 0; slice < 6; ++slice) {
    const auto red = static_cast<float>(10 + slice);
    for (const GLuint name : {cube.name(), array.name()})
      glClearTexSubImage(name, 0, 0, 0, slice, 9, 9, 1, GL_RED, GL_FLOAT, &red);
  }
  const gl::Image faces(cube.name(), cube.target(), Usage::read_only);
  const gl::Image layers(array.name(), array.target(), Usage::read_only);
  const gl::Access access(nullptr, {faces, layers});
  for (unsigned face = 0; face < 6; ++face)
    EXPECT_EQ(sample(access.texture<float4>(faces, {}, Part{0, face}), 0.5F, 0.5F, 0).x, 10 + face);
  EXPECT_REFUSED(access.texture<float4>(faces), invalid_argument, "{level, face}");
  EXPECT_EQ(sample_layer(access.texture<float4>(layers), 4).x, 14);
  EXPECT_REFUSED(access.surface(faces), invalid_argument, "{level, face}");
  EXPECT_REFUSED(access.surface(layers, {0, 1}), invalid_argument, "the whole level");
}

TEST_F(GlWithCuda, GivesOnlyTheFirstLevelOfAMutableCube) {
  const GlName cube(GL_TEXTURE_CUBE_MAP);
  app::conformance::give_storage(
      cube, {{.mipmapped = true}, app::conformance::format_named("RGBA"), {8, 8}});
  const gl::Image faces(cube.name(), cube.target());
  const gl::Access access(nullptr, {faces});
  EXPECT_EQ(access.layout(faces, {0, 5}).width, 8);
  EXPECT_REFUSED(access.surface(faces, {1, 5}), unsupported_format, "glTexStorage2D");
}

TEST_F(GlWithCuda, RefusesMappingTwiceAndUseOutsideAnAccess) {
  const GlBuffer buffer(64);
  const GlBuffer other(64);
  const gl::Buffer shared(buffer.name());
  const gl::Buffer unlisted(other.name(), Usage::read_only);
  EXPECT_REFUSED(gl::Access(nullptr, {shared, shared}), already_accessed, "listed twice");
  {
    gl::Access access(nullptr, {shared});
    EXPECT_REFUSED(gl::Access(nullptr, {unlisted, shared}), already_accessed, "end that one");
    EXPECT_REFUSED(access.span<const int>(unlisted), not_accessed, "list it");
    EXPECT_REFUSED(access.span<float3>(shared), wrong_element_type, "64 bytes");
    access.end();
    access.end();
    EXPECT_REFUSED(access.span<int>(shared), not_accessed, "has ended");
  }
  EXPECT_REFUSED(gl::Access(nullptr, {unlisted}).span<int>(unlisted), wrong_usage, "read-only");
  expect_working(buffer, shared, 5);
}

TEST_F(GlWithCuda, RefusesResizedStorage) {
  GlBuffer buffer(64);
  {
    const gl::Buffer shared(buffer.name());
    buffer.reallocate(4096);
    EXPECT_REFUSED(gl::Access(nullptr, {shared}), storage_changed, "register it again");
  }
  expect_working(buffer, gl::Buffer(buffer.name()), 9);
}

TEST_F(GlWithCuda, FollowsABufferRespecifiedAtTheSameSize) {
  GlBuffer buffer(1 << 20);
  const gl::Buffer shared(buffer.name());
  for (unsigned round = 0; round < 4; ++round) {
    expect_working(buffer, shared, 10 * round);
    buffer.reallocate(1 << 20);
  }
}

TEST_F(GlWithCuda, NeverWritesATexturesOldStorage) {
  const GlName texture(GL_TEXTURE_2D);
  app::conformance::give_storage(texture, {{}, app::conformance::format_named("RGBA"), {33, 17}});
  const gl::Image image(texture.name(), GL_TEXTURE_2D);
  paint(gl::Access(nullptr, {image}).surface<uchar4>(image));

  // The driver itself refuses to respecify a registered texture, even at the same size.
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 33, 17, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_EQ(glGetError(), GLenum{GL_INVALID_OPERATION});
  glClearTexImage(texture.name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  paint(gl::Access(nullptr, {image}).surface<uchar4>(image));
  std::array<std::uint8_t, 4> texel{};
  glGetTextureSubImage(texture.name(), 0, 4, 6, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, 4, &texel);
  EXPECT_THAT(texel, testing::ElementsAre(4, 6, 7, 255));
}

TEST_F(GlWithCuda, RefusesACapturingStream) {
  UniqueStream stream;
  check(cudaStreamCreate(stream.put()));
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
  EXPECT_REFUSED(gl::Access(stream.get(), {}), invalid_argument, "launch the graph inside");
  CudaHandle<cudaGraph_t, cudaGraphDestroy> graph;
  EXPECT_EQ(cudaStreamEndCapture(stream.get(), graph.put()), cudaSuccess);
}

TEST_F(GlWithCuda, SteadyFramesMakeNothingNew) {
  const GlBuffer buffer(64);
  const Texture2d texture(GL_RGBA8);
  const gl::Buffer shared(buffer.name());
  const gl::Image image(texture.name(), GL_TEXTURE_2D);
  const auto frame = [&] {
    const gl::Access access(nullptr, {shared, image});
    return std::tuple(access.span<int>(shared).size(), access.surface<uchar4>(image).handle,
                      access.texture<float4>(image).handle, access.array(image));
  };
  const auto first = frame();
  const std::size_t allocations = allocation_count();
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(frame() == first);
  EXPECT_EQ(allocation_count(), allocations);
}

TEST_F(GlWithCuda, SurvivesDestructionWhileMapped) {
  const GlBuffer buffer(64);
  auto shared = std::make_unique<gl::Buffer>(buffer.name());
  gl::Access access(nullptr, {*shared});
  const std::span<unsigned> values = access.span<unsigned>(*shared);
  shared.reset();
  count_up(values, 40);
  access.end();
  EXPECT_EQ(buffer.word(2), 42U);
}

TEST_F(GlWithCuda, UnmapsDuringUnwinding) {
  const GlBuffer buffer(64);
  const gl::Buffer shared(buffer.name());
  const auto interrupted = [&] {
    const gl::Access access(nullptr, {shared});
    throw std::logic_error("interrupted");
  };
  EXPECT_THROW(interrupted(), std::logic_error);
  expect_working(buffer, shared, 1);
}

TEST_F(GlWithCuda, RecoversFromAnAccessThatLostItsContext) {
  const GlBuffer buffer(64);
  const gl::Buffer shared(buffer.name());
  {
    gl::Access access(nullptr, {shared});
    context->release();
    EXPECT_REFUSED(access.end(), no_current_context, "make it current");
  }
  EXPECT_REFUSED(gl::Access(nullptr, {shared}), no_current_context, "make it current");
  ASSERT_TRUE(context->make_current());
  expect_working(buffer, shared, 3);
}

TEST_F(GlWithCuda, SurvivesDestructionAfterTheContext) {
  // With a successor current, which the driver may give the dead context's address.
  for (const bool succeeded : {false, true}) {
    auto doomed = app::gl::open_compatibility_context(devices().gl());
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glNamedBufferStorage(name, 64, nullptr, 0);
    auto shared = std::make_unique<gl::Buffer>(name);
    auto access = std::make_unique<gl::Access>(nullptr, std::vector<ResourceRef>{*shared});
    doomed.reset();
    if (succeeded) doomed = app::gl::open_compatibility_context(devices().gl());
    access.reset();
    shared.reset();
    doomed.reset();
    ASSERT_TRUE(context->make_current());
    expect_working();
  }
}

}  // namespace
}  // namespace tandem::test
