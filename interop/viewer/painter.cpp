#include "painter.hpp"

#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

constexpr const char* vertex_source = R"(#version 450
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = vec4(4 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1); }
)";

constexpr const char* fragment_source = R"(#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) uniform vec2 bottom_left;
layout(location = 1) uniform vec2 per_pixel;
layout(location = 2) uniform vec2 range;
layout(location = 3) uniform int color_map;  // a ColorMap, or -1 for RGB
layout(location = 0) out vec4 color;

const vec3 stops[15] = vec3[](
    vec3(0.02, 0.02, 0.15), vec3(0.33, 0.08, 0.50), vec3(0.80, 0.22, 0.30),
    vec3(0.98, 0.60, 0.12), vec3(1.00, 0.98, 0.75),
    vec3(0.0), vec3(0.25), vec3(0.5), vec3(0.75), vec3(1.0),
    vec3(0.08, 0.20, 0.60), vec3(0.45, 0.62, 0.88), vec3(0.97),
    vec3(0.92, 0.52, 0.40), vec3(0.62, 0.05, 0.10));

vec3 shade(vec3 value) {
  if (any(isnan(value))) return vec3(1, 0, 1);
  vec3 fraction = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
  if (color_map < 0) return fraction;
  int stop = min(int(4.0 * fraction.r), 3);
  int first = 5 * color_map + stop;
  return mix(stops[first], stops[first + 1], 4.0 * fraction.r - float(stop));
}

void main() {
  vec2 at = bottom_left + per_pixel * gl_FragCoord.xy;
  bool inside = all(greaterThanEqual(at, vec2(0))) && all(lessThan(at, textureSize(picture, 0)));
  color = vec4(inside ? shade(texelFetch(picture, ivec2(at), 0).rgb) : vec3(0.12), 1);
}
)";

}  // namespace

Painter::Painter() : fragment_(link(GL_FRAGMENT_SHADER, fragment_source)) {
  GLuint pipeline = 0;
  gl_.glCreateProgramPipelines(1, &pipeline);
  gl_.glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, link(GL_VERTEX_SHADER, vertex_source));
  gl_.glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment_);
  gl_.glBindProgramPipeline(pipeline);
  GLuint no_vertices = 0;
  gl_.glCreateVertexArrays(1, &no_vertices);
  gl_.glBindVertexArray(no_vertices);
  gl::detail::check_gl(gl_.glGetError(), "set up the viewer");
}

GLuint Painter::link(GLenum stage, const char* source) const {
  const GLuint program = gl_.glCreateShaderProgramv(stage, 1, &source);
  GLint linked = GL_FALSE;
  gl_.glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  std::array<char, 1024> log{};
  gl_.glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  detail::fail(ErrorCode::gl_call, "the driver refuses the viewer's shader: {}", log.data());
}

void Painter::draw(const Canvas& canvas, const Picture& picture, const View& view,
                   Point window) const {
  const auto set = [&](GLint location, double x, double y) {
    gl_.glProgramUniform2f(fragment_, location, static_cast<float>(x), static_cast<float>(y));
  };
  const Point corner = view.to_picture({0, window.y});
  const bool bytes = canvas.type().scalar == GL_UNSIGNED_BYTE;
  set(0, corner.x, corner.y);
  set(1, view.scale(), -view.scale());
  set(2, bytes ? 0 : picture.low, bytes ? 1 : picture.high);
  gl_.glProgramUniform1i(fragment_, 3,
                         canvas.type().channels == 1 ? static_cast<int>(picture.color_map) : -1);
  gl_.glViewport(0, 0, static_cast<GLsizei>(window.x), static_cast<GLsizei>(window.y));
  gl_.glBindTextureUnit(0, canvas.texture());
  gl_.glDrawArrays(GL_TRIANGLES, 0, 3);
  gl::detail::check_gl(gl_.glGetError(), "draw the picture");
}

}  // namespace tandem::viewer
