// Makes a square around each large point.

#include "shaders/draw/common.glsl"

layout(location = 0) flat out vec4 disc;
layout(location = 1) flat out vec3 color;

void main() {
  int point = VERTEX_INDEX / 6;
  disc = listed_points[2 * point];
  color = listed_points[2 * point + 1].rgb;
  vec2 pixel = disc.xy + disc.w * square_corner(VERTEX_INDEX);
  gl_Position = vec4(2.0 * pixel / vec2(view_width, view_height) - 1.0, 0.5, 1.0);
}
