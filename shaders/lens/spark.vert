// Points of light that circle outside the knot. One draw takes those beyond it, another the rest.

layout(location = 0) flat out vec3 peak;
layout(location = 1) flat out vec2 centre;

float random(uint which) {
  uint bits = uint(VERTEX_INDEX) * 8u + which + 1u;
  bits = (bits ^ (bits >> 15)) * 0x9E3779B1u;
  bits = (bits ^ (bits >> 13)) * 0x85EBCA77u;
  bits = (bits ^ (bits >> 16)) * 0x9E3779B1u;
  return float(bits >> 8) / 16777216.0;
}

void main() {
  // Whole numbers of turns keep the motion smooth where the phase wraps.
  float orbit = 1.4 + 3.4 * random(0u) * random(1u);
  float angle = 6.28318531 * random(2u) + (orbit < 2.0 ? 2.0 : 1.0) * phase;
  float lift = (random(3u) - 0.5) * 0.9 * (orbit - 1.15) * (orbit - 0.6);
  vec3 place = vec3(orbit * cos(angle), lift, orbit * sin(angle));
  place.xy = mat2(0.96, 0.28, -0.28, 0.96) * place.xy;
  gl_Position = view_projection * vec4(place, 1.0);
  gl_PointSize = 6.0;
  vec2 on_screen = gl_Position.xy / max(gl_Position.w, 1e-3);
  centre = (on_screen * 0.5 + 0.5) * vec2(width, height);

  // Drivers disagree on points that straddle the picture's edge, so sparks fade out before it.
  float fade = 1.0 - smoothstep(0.96, 1.0, max(abs(on_screen.x), abs(on_screen.y)));
  bool beyond = gl_Position.w > view_projection[3].w;
  if (fade == 0.0 || beyond != (far_side != 0)) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);

  float hue = random(4u);
  vec3 tint = hue < 0.5    ? vec3(1.0, 0.58, 0.2)
              : hue < 0.78 ? vec3(0.2, 0.65, 1.0)
                           : vec3(1.0, 0.25, 0.5);
  float twinkle = 0.8 + 0.2 * sin(24.0 * phase + 6.28318531 * random(5u));
  peak = tint * (fade * twinkle * (2.5 + 14.0 * pow(random(6u), 4.0)));
}
