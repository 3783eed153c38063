struct Arguments {
  cudaSurfaceObject_t picture;
  float* level;
  int side;
  float gain;
};

extern "C" __global__ void settle(const Arguments arguments) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= arguments.side || y >= arguments.side) return;

  float& level = arguments.level[y * arguments.side + x];
  level = arguments.gain * level + float(x + 2 * y);
  surf2Dwrite(make_uchar4(x % 256, y % 256, 0, 255), arguments.picture, 4 * x, y);
}
