// Lights both sides of triangles. A user's shader follows this file, and its main() becomes
// tandem_user_main().

#include "shaders/draw/common.glsl"

layout(location = 11) in vec3 surface_position;
layout(location = 12) in vec3 surface_normal;
layout(location = 13) in vec3 surface_color;
layout(location = 14) in vec4 tandem_view_position;
layout(location = 0) out vec4 tandem_result;

vec3 fragment_color;
vec3 tandem_normal;

// Returns a color under the built-in light.
vec3 apply_lighting(vec3 color) { return CORNERS == 3 ? lit_color(color, tandem_normal) : color; }

#if USER_FRAGMENT
void tandem_user_main();
#endif

void main() {
  vec3 p = tandem_view_position.xyz;
  vec3 face = cross(dFdx(p) / p.z, dFdy(p) / p.z);
  if (dot(face, p) > 0.0) face = -face;
  vec3 normal = direction_to_view(surface_normal);
  if (!is_finite(normal) || dot(normal, normal) == 0.0) normal = face;
  tandem_normal = normalize(dot(normal, face) < 0.0 ? -normal : normal);
  fragment_color = apply_lighting(surface_color);
#if USER_FRAGMENT
  tandem_user_main();
#endif
  if (tandem_view_position.w != 0.0) discard;
#if HAS_SURFACE
  if (floatBitsToUint(1.0 / p.z) < view_layers[pixel_index(gl_FragCoord.xy)].x) discard;
#endif
  tandem_result = vec4(fragment_color, 1.0);
}

#define main tandem_user_main
