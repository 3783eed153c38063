// Writes one vertex per thread. shaders/waves/waves.comp is the same program in GLSL.

// The compiler's flags decide how exact these are.
#define sine(angle) sinf(angle)
#define cosine(angle) cosf(angle)

// Buffers arrive as pointers, ahead of the other arguments.
struct Arguments {
  float4* vertices;
  unsigned size;
  float spacing;
  float time;
};

// The launch gives the block's size.
extern "C" __global__ void waves(const Arguments arguments) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= arguments.size || y >= arguments.size) return;

  float u = float(x) * arguments.spacing - 1.0f;
  float v = float(y) * arguments.spacing - 1.0f;
  float height = 0.5f * sine(4.0f * u + arguments.time) * cosine(4.0f * v + arguments.time);
  arguments.vertices[y * arguments.size + x] = make_float4(u, height, v, 1.0f);
}
