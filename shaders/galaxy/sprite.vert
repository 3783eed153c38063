layout(location = 0) flat out vec4 peak;
layout(location = 1) flat out vec3 circle;  // centre in pixels, and 1 / radius

void main() {
  vec4 body = look[VERTEX_INDEX];
  gl_Position = view_projection * vec4(position[VERTEX_INDEX].xyz, 1.0);
  float pixels_per_unit = focal_length / max(gl_Position.w, 1e-3);
  float wanted = max(body.w, 0.004) * sprite_scale * pixels_per_unit;
  float radius = clamp(wanted, 1.5, 31.0);
  gl_PointSize = 2.0 * radius;
  circle = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * vec2(width, height), 1.0 / radius);

  // Some drivers drop a point whose centre is off the screen, so such centres move to its edge.
  // The fragment shader still draws the circle in its true place.
  vec2 outside = abs(circle.xy - 0.5 * vec2(width, height)) - 0.5 * vec2(width, height);
  if (max(outside.x, outside.y) < radius) {
    gl_Position.xy = gl_Position.w * clamp(gl_Position.xy / gl_Position.w, -0.9999, 0.9999);
  }

  // A sprite's light is spread over its area, however large it is drawn.
  float density = body_light * pow(pixels_per_unit / max(radius, wanted), 2.0);
  peak = density * (body.r < 0.0 ? vec4(0.0, 0.0, 0.0, -60.0 * body.r) : vec4(3.6 * body.rgb, 0.0));
}
