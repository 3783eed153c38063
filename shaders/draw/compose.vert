// Covers the view's rectangle of the picture.

#include "shaders/draw/common.glsl"

void main() {
  vec2 pixel =
      vec2(left, top) + (0.5 + 0.5 * square_corner(VERTEX_INDEX)) * vec2(view_width, view_height);
  gl_Position = vec4(2.0 * pixel / vec2(picture_width, picture_height) - 1.0, 0.5, 1.0);
}
