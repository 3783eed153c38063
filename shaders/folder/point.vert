#include "shaders/sprite.glsl"

void main() {
  vec4 point = points[VERTEX_INDEX];
  gl_Position = view_projection * vec4(point.xyz, 1.0);
  float wanted = point.w * focal_length / max(gl_Position.w, 1e-3);
  float radius = place_sprite(wanted);
#if WITH_COLOURS
  peak = colours[VERTEX_INDEX];
#else
  peak = vec4(2.0);
#endif
  // A point that is drawn larger than it is gives no more light for that.
  peak *= min(wanted * wanted / (radius * radius), 1.0);
}
