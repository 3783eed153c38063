// Two triangles for each of cells² cells, then one that fills the picture behind them.

layout(location = 0) out vec3 place;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 across;  // 0 to 1 over the surface, and -1 on the backdrop

vec3 vertex_at(ivec2 corner) {
  ivec2 at = clamp(corner, 0, cells) * (size - 1) / cells;
  return vertices[at.y * size + at.x].xyz;
}

void main() {
  int cell = VERTEX_INDEX / 6;
  int within = VERTEX_INDEX % 6;
  if (cell == cells * cells) {
    gl_Position = vec4(within == 1 ? 3.0 : -1.0, within == 2 ? 3.0 : -1.0, 0.99999, 1.0);
    place = normal = vec3(0.0);
    across = vec2(-1.0);
    return;
  }
  int of_four = within < 3 ? within : within - 2;
  ivec2 corner = ivec2(cell % cells + of_four % 2, cell / cells + of_four / 2);
  place = vertex_at(corner);
  normal = cross(vertex_at(corner + ivec2(0, 1)) - vertex_at(corner - ivec2(0, 1)),
                 vertex_at(corner + ivec2(1, 0)) - vertex_at(corner - ivec2(1, 0)));
  normal /= max(length(normal), 1e-20);
  across = vec2(corner) / float(cells);
  gl_Position = view_projection * vec4(place, 1.0);
}
