// The vertices of triangles, and of lines, each of which becomes a rectangle. Indices are read here
// rather than by the API, so that a bad one is caught on every driver. A user's shader follows this
// file, and its main() becomes tandem_user_main().

#include "shaders/draw/common.glsl"

#include "kernels/draw/coloring.kernel"
#include "kernels/draw/primitives.kernel"

#if HAS_NORMALS
BUFFER_READER(drawn_normals)
#endif

layout(location = 11) out vec3 surface_position;
layout(location = 12) out vec3 surface_normal;
layout(location = 13) out vec3 surface_color;
layout(location = 14) out vec4 tandem_view_position;  // w is not 0 if the vertex is invalid

uint vertex_index;

#if USER_VERTEX
void tandem_user_main();
#endif

// Sets the outputs for a corner, and returns its homogeneous position or NaN.
vec3 tandem_load_corner(uint corner) {
  uint given = vertex_at_corner(corner);
  vertex_index = min(given, vertex_count - 1u);
  surface_position = position_of_vertex(given);
  surface_color = color_of_element(vertex_index);
  surface_normal = vec3(0.0);
#if HAS_NORMALS
  surface_normal = drawn_normals_at(vertex_index).xyz;
#endif
#if USER_VERTEX
  tandem_user_main();
#endif
  if (given != vertex_index || !is_finite(surface_position)) return vec3(not_a_number());
  return to_homogeneous(load_projection(), surface_position);
}

void main() {
#if CORNERS == 3
  vec3 h = tandem_load_corner(uint(VERTEX_INDEX));
  bool valid = is_finite(h);
#else
  vec2 corner = square_corner(VERTEX_INDEX);
  uint own = uint(VERTEX_INDEX) / 6u * 2u + (corner.x > 0.0 ? 1u : 0u);
  vec3 far_end = tandem_load_corner(own ^ 1u);
  vec3 own_end = tandem_load_corner(own);
  float nearest = 1.001 * nearest_depth();
  bool valid = is_finite(own_end) && is_finite(far_end) && max(own_end.z, far_end.z) > nearest;
  vec3 h = clip_line_end(own_end, far_end, nearest);
  far_end = clip_line_end(far_end, own_end, nearest);
  vec2 outward = h.xy / h.z - far_end.xy / far_end.z;
  outward = dot(outward, outward) > 1e-12 ? normalize(outward) : vec2(corner.x, 0.0);
  h.xy += 0.5 * line_width * h.z * (outward + corner.x * corner.y * vec2(-outward.y, outward.x));
  // This keeps the place in the picture, and lifts the line off a surface that it lies on.
  h *= 1.0 - min(2.0 * line_width / view_focal_length(), 0.01);
#endif
  // An invalid vertex goes to a harmless place, and the fragments of its primitive are discarded.
  if (!valid) h = vec3(0.0, 0.0, 2.0 * nearest_depth());
  vec4 lens = camera_rows[4];
  tandem_view_position = vec4((h.xy - h.z * lens.yz) / lens.x, h.z, valid ? 0.0 : 1.0);
  gl_Position = to_clip_space(h);
}

#define main tandem_user_main
