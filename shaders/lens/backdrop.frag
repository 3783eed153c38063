layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

float glow(vec2 centre) {
  float inside = max(1.0 - 0.4 * dot(place - centre, place - centre), 0.0);
  return inside * inside * inside;
}

void main() {
  colour = vec4(vec3(0.012, 0.014, 0.04) + vec3(0.0, 0.1, 0.17) * glow(vec2(-0.65, -0.5)) +
                    vec3(0.17, 0.02, 0.11) * glow(vec2(0.65, 0.6)),
                1.0);
}
