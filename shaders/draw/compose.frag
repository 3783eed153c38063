// Puts what the graphics API drew between the layers that kernels/draw/finish.kernel left.

#include "shaders/draw/common.glsl"

layout(location = 0) out vec4 result;

void main() {
  vec2 pixel = gl_FragCoord.xy - vec2(left, top);
  uvec4 layer = view_layers[pixel_index(pixel * float(VIEW_SAMPLES))];
  vec3 color = unpack_color(layer.y).rgb;
#if HAS_SOLIDS
  vec4 solid = vec4(0.0);
  for (int k = 0; k < VIEW_SAMPLES * VIEW_SAMPLES; ++k)
    solid += texelFetch(solids, VIEW_SAMPLES * ivec2(pixel) + ivec2(k % 2, k / 2), 0);
  solid /= float(VIEW_SAMPLES * VIEW_SAMPLES);
  color = color * (1.0 - solid.a) + unpack_color(layer.z).rgb * solid.rgb +
          unpack_color(layer.w).rgb * solid.a;
#endif
#if HAS_GLOW
  color = 1.0 - (1.0 - color) * exp(-texelFetch(light, ivec2(pixel), 0).rgb);
#endif
  result = vec4(color, 1.0);
}
