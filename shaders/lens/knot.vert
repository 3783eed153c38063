// A tube of RINGS by SIDES cells around a (2, 3) torus knot, which tumbles.

layout(location = 0) out vec3 place;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 along;  // the direction of the angle along the knot

const float TURN = 6.28318531;

vec3 tumble(vec3 point) {
  float spin = 3.0 * phase;
  float sway = 0.55 * sin(2.0 * phase);
  point.xy = mat2(cos(spin), sin(spin), -sin(spin), cos(spin)) * point.xy;
  point.xz = mat2(cos(sway), sin(sway), -sin(sway), cos(sway)) * point.xz;
  return point;
}

void main() {
  int cell = VERTEX_INDEX / 6;
  int of_four = VERTEX_INDEX % 6 < 3 ? VERTEX_INDEX % 6 : VERTEX_INDEX % 6 - 2;
  float angle = TURN * float((cell / SIDES + of_four / 2) % RINGS) / float(RINGS);
  float around = TURN * float((cell + of_four % 2) % SIDES) / float(SIDES);

  vec3 radial = vec3(cos(2.0 * angle), sin(2.0 * angle), 0.0);
  vec3 off_torus = cos(3.0 * angle) * radial + vec3(0.0, 0.0, sin(3.0 * angle));
  vec3 centre = 0.72 * radial + 0.34 * off_torus;
  vec3 sideways = vec3(-radial.y, radial.x, 0.0);
  vec3 tangent =
      normalize(2.0 * dot(centre, radial) * sideways + 3.0 * 0.34 * cross(off_torus, sideways));
  vec3 outward = cos(around) * off_torus + sin(around) * cross(tangent, off_torus);

  place = tumble(centre + 0.17 * outward);
  normal = tumble(outward);
  along = vec2(cos(angle), sin(angle));
  gl_Position = view_projection * vec4(place, 1.0);
}
