// Covers the used patches of a view, at the farthest depth.

#include "shaders/draw/common.glsl"

void main() {
  int index = VERTEX_INDEX / 6;
  int columns = patches_along(view_width);
  vec2 corner = vec2(index % columns, index / columns);
  if (used_patches[1 + index] != 0u) corner += 0.5 + 0.5 * square_corner(VERTEX_INDEX);
  vec2 pixel = vec2(left, top) + min(corner * float(PATCH_SIDE), vec2(view_width, view_height));
  gl_Position = vec4(2.0 * pixel / vec2(target_width, target_height) - 1.0, 1.0, 1.0);
}
