// Lets shaders include the drawing kernels' functions, and places them in the view.

#pragma once

#define FUNCTION
#define CONSTANT const
#define UNROLL

#include "kernels/draw/camera.kernel"
#include "kernels/draw/patches.kernel"

// Returns a corner of the two triangles that make a square from -1 to 1.
vec2 square_corner(int vertex) {
  int k = vertex % 6;
  return vec2(k == 1 || k == 2 || k == 4 ? 1.0 : -1.0, k == 2 || k >= 4 ? 1.0 : -1.0);
}

// `h` comes from to_homogeneous(). There is no far plane.
vec4 to_clip_space(vec3 h) {
  return vec4(2.0 * h.xy / vec2(view_width, view_height) - h.z, h.z - nearest_depth(), h.z);
}

// Solid things may be drawn with several samples along each side of a pixel.
uint pixel_index(vec2 fragment) {
  ivec2 pixel = min(ivec2(fragment) / VIEW_SAMPLES, ivec2(view_width, view_height) - 1);
  return uint(pixel.y * view_width + pixel.x);
}
