layout(location = 0) flat in vec3 peak;
layout(location = 1) flat in vec2 centre;
layout(location = 0) out vec4 colour;

void main() {
  vec2 offset = gl_FragCoord.xy - centre;
  float inside = max(1.0 - dot(offset, offset) / 4.0, 0.0);
  colour = vec4(peak * (inside * inside), 0.0);
}
