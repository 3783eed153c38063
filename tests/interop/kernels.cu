#include <tandem/handle.hpp>

#include "kernels.hpp"

namespace tandem::test {
namespace {

__global__ void count_up_kernel(unsigned* values, unsigned first) {
  values[blockIdx.x] = first + blockIdx.x;
}

__global__ void paint_kernel(Surface<uchar4> surface) {
  surface.write(blockIdx.x, blockIdx.y, make_uchar4(blockIdx.x, blockIdx.y, 7, 255));
}

__global__ void sample_kernel(Texture<float4> texture, float u, float v, float level, float4* out) {
  *out = texture.sample(u, v, level);
}

__global__ void gather_kernel(Texture<float4> texture, float u, float v, float4* out) {
  *out = tex2Dgather<float4>(texture.handle, u, v, 0);
}

__global__ void cube_kernel(Texture<float4> texture, float4* out) {
  *out = texCubemapLod<float4>(texture.handle, 0, 0, -1, 0);
}

__global__ void layer_kernel(Texture<float4> texture, int layer, float4* out) {
  *out = tex2DLayeredLod<float4>(texture.handle, 0.5f, 0.5f, layer, 0);
}

template <class Kernel, class... Arguments>
float4 fetch(Kernel kernel, Arguments... arguments) {
  UniqueMemory memory;
  check(cudaMalloc(memory.put(), sizeof(float4)));
  kernel<<<1, 1>>>(arguments..., static_cast<float4*>(memory.get()));
  check(cudaGetLastError());
  float4 result{};
  check(cudaMemcpy(&result, memory.get(), sizeof(result), cudaMemcpyDeviceToHost));
  return result;
}

}  // namespace

void count_up(std::span<unsigned> values, unsigned first) {
  count_up_kernel<<<values.size(), 1>>>(values.data(), first);
  check(cudaGetLastError());
}

void paint(Surface<uchar4> surface) {
  paint_kernel<<<dim3(surface.width, surface.height), 1>>>(surface);
  check(cudaGetLastError());
}

float4 sample(Texture<float4> texture, float u, float v, float level) {
  return fetch(sample_kernel, texture, u, v, level);
}

float4 gather(Texture<float4> texture, float u, float v) {
  return fetch(gather_kernel, texture, u, v);
}

float4 sample_cube(Texture<float4> texture) { return fetch(cube_kernel, texture); }

float4 sample_layer(Texture<float4> texture, int layer) {
  return fetch(layer_kernel, texture, layer);
}

}  // namespace tandem::test
