#include "tools/conformance/kernels.hpp"

#include <format>

#include "compile/compilers.hpp"

namespace app::conformance {

using tandem::check;

namespace {

constexpr const char* source = R"(
enum Shape { buffer, plane, volume, array, cube };
using Handle = unsigned long long;

template <class T> T read(Shape shape, Handle from, int x, int y, int z) {
  T value;
  const int byte = x * sizeof(T);
  if (shape == buffer) value = reinterpret_cast<const T*>(from)[x];
  else if (shape == volume) surf3Dread(&value, from, byte, y, z, cudaBoundaryModeZero);
  else if (shape == array) surf2DLayeredread(&value, from, byte, y, z, cudaBoundaryModeZero);
  else if (shape == cube) surfCubemapread(&value, from, byte, y, z, cudaBoundaryModeZero);
  else surf2Dread(&value, from, byte, y, cudaBoundaryModeZero);
  return value;
}

template <class T> void write(Shape shape, Handle to, int x, int y, int z, T value) {
  const int byte = x * sizeof(T);
  if (shape == buffer) reinterpret_cast<T*>(to)[x] = value;
  else if (shape == volume) surf3Dwrite(value, to, byte, y, z, cudaBoundaryModeZero);
  else if (shape == array) surf2DLayeredwrite(value, to, byte, y, z, cudaBoundaryModeZero);
  else if (shape == cube) surfCubemapwrite(value, to, byte, y, z, cudaBoundaryModeZero);
  else surf2Dwrite(value, to, byte, y, cudaBoundaryModeZero);
}

template <class T> void exchange_as(Shape shape, Handle target, int width, void* seen, void* fresh) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, z = blockIdx.z;
  if (x >= width) return;
  const int index = (z * gridDim.y + y) * width + x;
  if (seen) static_cast<T*>(seen)[index] = read<T>(shape, target, x, y, z);
  if (fresh) write(shape, target, x, y, z, static_cast<T*>(fresh)[index]);
}

extern "C" __global__ void exchange(Shape shape, Handle target, int width, int texel_size,
                                    void* seen, void* fresh) {
  if (texel_size == 1) exchange_as<unsigned char>(shape, target, width, seen, fresh);
  if (texel_size == 2) exchange_as<unsigned short>(shape, target, width, seen, fresh);
  if (texel_size == 4) exchange_as<unsigned>(shape, target, width, seen, fresh);
  if (texel_size == 8) exchange_as<uint2>(shape, target, width, seen, fresh);
  if (texel_size == 16) exchange_as<uint4>(shape, target, width, seen, fresh);
}

extern "C" __global__ void stamp(volatile unsigned* words, unsigned value, unsigned delay) {
  words[threadIdx.x] = value;
  for (const long long start = clock64(); clock64() - start < delay;) {}
  words[blockDim.x + threadIdx.x] = value;
}
)";

template <class... Arguments>
void launch(cudaKernel_t kernel, dim3 grid, unsigned threads, cudaStream_t stream,
            Arguments... arguments) {
  std::array<void*, sizeof...(Arguments)> pointers{static_cast<void*>(&arguments)...};
  check(cudaLaunchKernel(kernel, grid, threads, pointers.data(), 0, stream));
}

/// Returns the surface of one part, once the library has described that part correctly.
std::uint64_t surface_of(const tandem::Access& access, const tandem::SharedImage& image,
                         const Spec& spec, const tandem::Part& part, Size3 size) {
  const tandem::Level found = access.layout(image, part);
  if (std::cmp_not_equal(found.width, size.x) || std::cmp_not_equal(found.height, size.y) ||
      std::cmp_not_equal(found.depth, size.z) || found.texel_size() != spec.format.texel_size()) {
    throw std::runtime_error(std::format("CUDA sees level {} as {}x{}x{} texels of {} bytes",
                                         part.level, found.width, found.height, found.depth,
                                         found.texel_size()));
  }
  return access.surface(image, part);
}

}  // namespace

std::string compile_kernels(int architecture) {
  return compile_cuda("conformance", source, architecture, Math::precise);
}

Kernels::Kernels(int ordinal)
    : stream_(cuda::stream_on(ordinal)),
      library_(cuda::load_library(compile_kernels(cuda::architecture_of(ordinal)))),
      exchange_(cuda::load_kernel(library_, "exchange")),
      stamp_(cuda::load_kernel(library_, "stamp")) {}

void Kernels::exchange(const tandem::Access& access, const tandem::SharedResource& resource,
                       const Spec& spec, std::byte* seen, const std::byte* fresh) const {
  std::size_t offset = 0;
  const auto move_next = [&](ObjectKind shape, std::uint64_t target, Size3 size) {
    constexpr unsigned threads = 128;
    launch(exchange_, {(size.x + threads - 1) / threads, size.y, size.z}, threads, access.stream(),
           shape, target, size.x, static_cast<int>(spec.format.texel_size()),
           seen != nullptr ? seen + offset : nullptr, fresh != nullptr ? fresh + offset : nullptr);
    offset += spec.format.texel_size() * size.x * size.y * size.z;
  };
  if (spec.is_buffer()) {
    const auto bytes = access.span<std::byte>(static_cast<const tandem::SharedBuffer&>(resource));
    if (bytes.size() != spec.bytes())
      throw std::runtime_error(std::format("CUDA sees a buffer of {} bytes", bytes.size()));
    move_next(ObjectKind::buffer, reinterpret_cast<std::uint64_t>(bytes.data()), spec.size);
    return;
  }
  const auto& image = static_cast<const tandem::SharedImage&>(resource);
  for (unsigned level = 0; level < spec.levels(); ++level) {
    const Size3 size = spec.level_size(level);
    if (!spec.kind.separate_faces) {
      move_next(spec.kind.shape, surface_of(access, image, spec, level, size), size);
      continue;
    }
    const Size3 square{size.x, size.y};
    for (unsigned face = 0; face < size.z; ++face)
      move_next(ObjectKind::plane, surface_of(access, image, spec, {level, face}, square), square);
  }
}

void Kernels::stamp(cudaStream_t stream, unsigned* words, unsigned value, unsigned delay) const {
  launch(stamp_, 1, stamp_words / 2, stream, words, value, delay);
}

}  // namespace app::conformance
