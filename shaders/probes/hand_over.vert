void main() {
  gl_Position = vec4(0.0);
  gl_PointSize = 1.0;
#define BUFFER_USE(name) gl_Position += name[VERTEX_INDEX];
#include "kernels/probes/each_buffer.kernel"
}
