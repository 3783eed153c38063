#include "shaders/draw/common.glsl"

#include "kernels/draw/disc.kernel"

layout(location = 0) flat in vec4 disc;
layout(location = 1) flat in vec3 color;
layout(location = 0) out vec4 result;

void main() {
  vec2 place = place_in_disc(disc, gl_FragCoord.xy / float(VIEW_SAMPLES));
  uint pixel = pixel_index(gl_FragCoord.xy);
  float inverse_depth = SHADING != 0 ? sphere_inverse_depth(disc, place) : disc.z;
  if (dot(place, place) > 1.0) discard;
#if HAS_SURFACE
  if (floatBitsToUint(inverse_depth) < view_layers[pixel].x) discard;
#endif
#if HAS_COVER
  if (floatBitsToUint(inverse_depth) < cover[pixel]) discard;
#endif
#if GLOW
  result = vec4(color * glow_profile(place), 0.0);
#else
  result = vec4(SHADING != 0 ? sphere_color(color, disc, place) : color, 1.0);
  gl_FragDepth = max(1.0 - nearest_depth() * inverse_depth, 0.0);
#endif
}
