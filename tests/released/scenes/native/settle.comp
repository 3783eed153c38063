#version 450

layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) writeonly uniform image2D picture;
layout(std430, binding = 1) buffer Level { float level[]; };
layout(ARGUMENT_BLOCK) uniform Arguments {
  int side;
  float gain;
};

void main() {
  int x = int(gl_GlobalInvocationID.x);
  int y = int(gl_GlobalInvocationID.y);
  if (x >= side || y >= side) return;

  level[y * side + x] = gain * level[y * side + x] + float(x + 2 * y);
  imageStore(picture, ivec2(x, y), vec4(x % 256, y % 256, 0, 255) / 255.0);
}
