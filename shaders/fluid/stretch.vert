layout(location = 0) out vec2 place;

void main() {
  place = vec2(VERTEX_INDEX & 1, VERTEX_INDEX >> 1) * 2.0;
  gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}
