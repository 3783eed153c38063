layout(location = 0) out vec2 place;

void main() {
  place = vec2(VERTEX_INDEX == 1 ? 3.0 : -1.0, VERTEX_INDEX == 2 ? 3.0 : -1.0);
  gl_Position = vec4(place, 0.0, 1.0);
}
