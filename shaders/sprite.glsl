// What vertex shaders hand to galaxy/sprite.frag. The pass must have `width` and `height`.

layout(location = 0) flat out vec4 peak;
layout(location = 1) flat out vec3 circle;  // centre in pixels, and 1 / radius

// Puts a sprite at gl_Position. Returns its radius: the nearest to `wanted` that all drivers draw.
float place_sprite(float wanted) {
  float radius = clamp(wanted, 1.5, 31.0);
  gl_PointSize = 2.0 * radius;
  circle = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * vec2(width, height), 1.0 / radius);

  // Some drivers drop a point whose centre is off the screen, so such centres move to its edge.
  // The fragment shader still draws the circle in its true place.
  vec2 outside = abs(circle.xy - 0.5 * vec2(width, height)) - 0.5 * vec2(width, height);
  if (max(outside.x, outside.y) < radius) {
    gl_Position.xy = gl_Position.w * clamp(gl_Position.xy / gl_Position.w, -0.9999, 0.9999);
  }
  return radius;
}
