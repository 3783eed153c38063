// Shows two interfering waves. Drag to pan, scroll to zoom, and read values in the title.

#include <tandem/viewer.hpp>

#include <cstdio>

constexpr int width = 800, height = 600;

__global__ void ripple(float* field, float time) {
  const int x = threadIdx.x, y = blockIdx.x;
  field[y * width + x] =
      sinf(hypotf(x - 300, y - 300) / 6 - time) + sinf(hypotf(x - 500, y - 300) / 6 - time);
}

int main() try {
  float* field = nullptr;
  tandem::check(cudaMalloc(&field, width * height * sizeof(float)));
  tandem::Viewer viewer("ripples");
  float time = 0;
  do {
    ripple<<<height, width>>>(field, time += 0.1f);
    tandem::check(cudaGetLastError());
  } while (viewer.show(field, {.width = width, .height = height, .low = -2, .high = 2}));
  std::printf("shown %s a host copy\n", viewer.copies_through_host() ? "through" : "without");
  tandem::check(cudaFree(field));
} catch (const tandem::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
