#include "shaders/sprite.glsl"

void main() {
  vec4 body = look[VERTEX_INDEX];
  gl_Position = view_projection * vec4(position[VERTEX_INDEX].xyz, 1.0);
  float pixels_per_unit = focal_length / max(gl_Position.w, 1e-3);
  float wanted = max(body.w, 0.004) * sprite_scale * pixels_per_unit;
  float radius = place_sprite(wanted);

  // A sprite's light is spread over its area, however large it is drawn.
  float density = body_light * pow(pixels_per_unit / max(radius, wanted), 2.0);
  peak = density * (body.r < 0.0 ? vec4(0.0, 0.0, 0.0, -60.0 * body.r) : vec4(4.6 * body.rgb, 0.0));
}
