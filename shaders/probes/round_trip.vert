void main() { gl_Position = vec4(4.0 * vec2(VERTEX_INDEX & 1, VERTEX_INDEX >> 1) - 1.0, 0.0, 1.0); }
