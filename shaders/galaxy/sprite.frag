layout(location = 0) flat in vec4 peak;
layout(location = 1) flat in vec3 circle;
layout(location = 0) out vec4 light;

void main() {
  // gl_PointCoord would snap with the sprite, which each driver does in its own way.
  vec2 offset = (gl_FragCoord.xy - circle.xy) * circle.z;
  float inside = max(1.0 - dot(offset, offset), 0.0);
  light = peak * (inside * inside * inside);
}
