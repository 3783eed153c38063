// Each body is drawn by one of two passes: the WIDE one, whose target is smaller than the picture
// by the factor `shrink`, or the other one.

layout(location = 0) flat out vec4 peak;
layout(location = 1) flat out vec3 circle;  // center in pixels, and 1 / radius

void main() {
  vec4 body = look[VERTEX_INDEX];
  gl_Position = view_projection * vec4((position[VERTEX_INDEX].xyz - center) * scale, 1.0);
  float pixels_per_unit = focal_length / max(gl_Position.w, 1e-3);
  float wanted = max(body.w, 0.004) * sprite_scale * pixels_per_unit;
  float radius = clamp(wanted, 1.5, 31.0);
  bool is_own = (radius >= 12.0) == (WIDE != 0);

  // A sprite's light is spread over its area, however large it is drawn.
  float density = body_light * pow(pixels_per_unit / max(radius, wanted), 2.0);
  peak = density * (body.r < 0.0 ? vec4(0.0, 0.0, 0.0, -60.0 * body.r) : vec4(4.6 * body.rgb, 0.0));

  radius *= shrink;
  gl_PointSize = 2.0 * radius;
  vec2 size = vec2(width, height);
  circle = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * size, 1.0 / radius);

  // Some drivers drop a point whose center is off the screen, so such centers move to its edge.
  // The fragment shader still draws the circle in its true place.
  vec2 outside = abs(circle.xy - 0.5 * size) - 0.5 * size;
  if (max(outside.x, outside.y) < radius) {
    gl_Position.xy = gl_Position.w * clamp(gl_Position.xy / gl_Position.w, -0.9999, 0.9999);
  }
  if (!is_own) gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
}
