// Existing CUDA kernels run as they are. Only the NativeCudaRun tests need a GPU.

#include <gmock/gmock.h>

#include <cstring>
#include <format>

#include "compile/cuda_kernel.hpp"
#include "data/struct_type.hpp"
#include "support/on_backend.hpp"

namespace app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class NativeCuda : public testing::Test {
 protected:
  NativeCuda() {
    const StructType* pair =
        &lay_out_struct("Pair", {{"at", Scalar::f32, 3}, {"to", Scalar::f32, 3}});
    for (const auto& [name, format] : {std::pair{"a", ElementFormat{Scalar::f32, 1}},
                                       {"v", {Scalar::f32, 4}},
                                       {"rgb", {Scalar::u8, 3}},
                                       {"h", {Scalar::f16, 2}},
                                       {"total", {Scalar::u32, 2}},
                                       {"pairs", {Scalar::u32, 8, pair}}})
      kernel.pass.bindings.push_back({name, plan.add(Resource{name, Kind::buffer, format, {4}})});
    kernel.pass.bindings.push_back(
        {"picture", plan.add(Resource{"picture", Kind::image, rgba8, {1, 1}})});
    kernel.pass.arguments = {{"n", ArgumentType::i32}, {"gain", ArgumentType::f32}};
  }

  CudaKernel compile(const std::string& source, bool in_context = true) {
    plan.sources = {{"/k.cu", source}};
    plan.kernels = {kernel};
    return compile_cuda_kernel(plan, kernel, {90, Math::fast, in_context});
  }

  /// Returns the block for n = -3 and gain = 0.5, in which resource i has the address 100 + i.
  template <class Block>
  Block packed(const CudaArgumentLayout& layout) {
    Frame frame(plan, {1, 1, 1});
    frame.dispatch(0, {1}, {-3, 0.5F});
    const std::array<std::uint64_t, 7> handles{100, 101, 102, 103, 104, 105, 106};
    const std::vector<std::byte> bytes = layout.pack(plan, frame.dispatches[0], {handles});
    Block block{};
    EXPECT_EQ((bytes.size() + alignof(Block) - 1) / alignof(Block) * alignof(Block), sizeof block);
    std::memcpy(&block, bytes.data(), std::min(bytes.size(), sizeof block));
    return block;
  }

  Plan plan;
  Kernel kernel{.pass = {"k"}, .native_cuda = "/k.cu", .block = {256}, .checked = true};
};

TEST_F(NativeCuda, ParametersAreMatchedByNameAndConverted) {
  kernel.bind = {{"in", "a"}, {"flag", "n"}, {"scale", "gain"}};
  const CudaKernel compiled = compile(R"(#include <cuda_fp16.h>
#define IN(type, name) const type* __restrict__ name
struct Settings { bool flag; double gain; };
struct Two { float4 first, second; };
namespace outer { namespace {
__global__ void other(int unknown) {}
static __global__ void __launch_bounds__(256) k(
    size_t N, /* int old, */ IN(float4, v), half scale, const float in[], Settings settings,
#if 0
    float* gone,
#endif
    cudaSurfaceObject_t picture, uchar3* rgb, half2* h, unsigned long long* total, Two* pairs, int) {
  pairs[0].first = v[0];
}
}})");
  struct Block {
    std::int64_t n;
    std::uint64_t v;
    _Float16 scale;
    std::uint64_t in;
    bool flag;
    double gain;
    std::array<std::uint64_t, 5> handles;
    int unnamed;
  };
  const auto block = packed<Block>(compiled.arguments);
  EXPECT_EQ(std::tuple(block.n, block.v, static_cast<float>(block.scale), block.in, block.flag,
                       block.gain),
            std::tuple(-3, 101U, 0.5F, 100U, true, 0.5));
  EXPECT_THAT(block.handles, ElementsAre(106, 102, 103, 104, 105));
  EXPECT_THAT(compiled.parameter_offsets, ElementsAre(0, 8, 16, 24, 32, 48, 56, 64, 72, 80, 88));
  EXPECT_THAT(compiled.module, HasSubstr(".text." + compiled.symbol));
}

TEST_F(NativeCuda, AMismatchNamesTheParameterAndARemedy) {
  for (const auto& [source, message] : std::vector<std::pair<std::string, std::string>>{
           {"__global__ void k(int* a) {}",
            "'a' is int*, but the buffer 'a' holds float; give it type = \"int\""},
           {"__global__ void k(float4* a) {}", "give it type = \"vec4\", or declare it as float*"},
           {"__global__ void k(float** a) {}", "cannot hold pointers"},
           {"__global__ void k(float a) {}", "'a' is a buffer, which arrives as a pointer"},
           {"__global__ void k(uchar4* picture) {}", "arrives as a cudaSurfaceObject_t"},
           {"__global__ void k(float n) {}", "'n' is float, but the argument 'n' is int"},
           {"__global__ void k(int gain) {}", "type = \"int\""},
           {"__global__ void k(int* n) {}", "make it a buffer"},
           {"__global__ void k(int count) {}",
            "nothing for the parameter 'count' (int); list a parameter of that name in "
            "'arguments'"},
           {"__global__ void k(int n, int N) {}", "nothing for the parameter 'N'"},
           {"struct P { float3 at, to; }; __global__ void k(P* pairs) { pairs[1].at.x = 0; }",
            "has 32 bytes, not 24"},
           {"struct P { float3 at, to; float2 pad; }; __global__ void k(P* pairs) { pairs[1].at.x "
            "= 0; }",
            "'to' is at byte 16, not 12"},
           {"struct P { int4 x, y; }; __global__ void k(P* pairs) { pairs[1].x.x = 0; }",
            "'at' is float, not int"},
           {"__global__ void __launch_bounds__(128) k() {}",
            "allow 128 threads, but the block has 256"},
           {"__global__ void k(float* a) { extern __shared__ float s[]; *a = s[1]; }",
            "needs 'shared_bytes'"},
           {"__constant__ float c[2]; __global__ void k(float* a) { *a = c[1]; }",
            "nothing for the __constant__ variable 'c'"},
           {"__constant__ float4 v[2]; __global__ void k(float* a) { *a = v[1].x; }",
            "has 32 bytes, but the buffer 'v' has 64"},
           {"__global__ void b() {} __global__ void c() {}", "set 'entry' to one of b, c"},
           {"__global__ void b() {} template <int N> __global__ void k() {}",
            "its kernel 'k' is a template"},
           {"__global__ void k(int n) {} __global__ void k(float gain) {}",
            "several kernels are called 'k'"},
           {"void k() {}", "no __global__ function"}}) {
    EXPECT_THAT([&] { compile(source); }, ThrowsMessage<InputError>(HasSubstr(message))) << source;
  }
}

TEST_F(NativeCuda, AFileWithOneKernelNeedsNoName) {
  EXPECT_EQ(compile("extern \"C\" __global__ void only() {}").symbol, "only");
  kernel.entry = "other";
  EXPECT_THROW(compile("extern \"C\" __global__ void only() {}"), InputError);
}

TEST_F(NativeCuda, AnEntryPicksATemplatesInstance) {
  kernel.entry = "fill<float, 2>";
  const CudaKernel compiled = compile(
      "template <class T, int BLOCK_THREADS, int WARP_SIZE = 32> __global__ void fill(T* a) {}");
  EXPECT_EQ(compiled.symbol, "_Z4fillIfLi2ELi32EEvPT_");
  EXPECT_EQ(packed<std::uint64_t>(compiled.arguments), 100);
}

TEST_F(NativeCuda, ConstantsWithoutAValueAreFilledByName) {
  const CudaKernel compiled = compile(R"(struct Settings { int n; float gain; };
__constant__ Settings settings;
__constant__ float4 v[8];
__constant__ float zeros[2] = {0, 0}, ones[2] = {1, 1}, unused[2];
__global__ void k(float* a) { *a = settings.gain + v[1].x + zeros[threadIdx.x] + ones[threadIdx.x]; })");
  ASSERT_EQ(compiled.constants.size(), 2);
  struct Settings {
    int n;
    float gain;
  };
  const auto settings = packed<Settings>(compiled.constants[0].value);
  EXPECT_EQ(std::pair(settings.n, settings.gain), std::pair(-3, 0.5F));
  EXPECT_EQ(compiled.constants[1].buffer, 1);
}

TEST_F(NativeCuda, WhatNvccIncludesByItselfIsThereUnlessTheFileHasItsOwn) {
  EXPECT_NO_THROW(compile(R"(__device__ uint32_t twice(uint x) { return std::max(2 * x, BLOCK_X); }
__device__ Pair* first(Pair* pairs) { return pairs == NULL ? nullptr : pairs; }
__global__ void k(Pair* pairs, std::size_t n) {
  __shared__ ushort own[WARP_SIZE];
  first(pairs)->to.x = twice(own[0]) * std::sqrt(M_PI) + INT_MAX;
})"));
  EXPECT_NO_THROW(compile(R"(typedef unsigned long long uint64_t;
constexpr float M_PI = 3, INFINITY = 4;
struct __align__(16) Pair { float4 at, to; };
__global__ void k(Pair* pairs, uint64_t* total) { pairs->to.x = M_PI + INFINITY; })"));
}

TEST_F(NativeCuda, OnlyVariablesThatCanChangeMustBeShared) {
  const CudaKernel compiled = compile(R"(__device__ int count = 5, unused;
__device__ const float table[2] = {1, 2};
__global__ void k(float* a) { *a = table[count++]; printf("%f", sin(double(*a))); })");
  EXPECT_THAT(compiled.variables, ElementsAre("count"));
}

constexpr std::string_view whole_program = R"(#include <cuda_runtime.h>
#include "device_launch_parameters.h"
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <iostream>
#include <vector>
using namespace std;
using std::cout;
#define CHECK(call) do { if (call != cudaSuccess) exit(1); } while (0)
#define BOTH __host__ __device__
#define DEFINE(name, value) BOTH float name() { return value; }
const int BLOCK_X = 1'024;
enum { first, second };
typedef struct { float x; } Wrapped;
std::vector<float> results{1, 2};
struct Timer { cudaEvent_t start; Timer() : start{} { cudaEventCreate(&start); } };
DEFINE(one, 1.0f)
static void twice(float* a) { k<<<1, 1>>>(a, 2); cout << "}" << '}'; }
constexpr float half_of(float x) { return x / 2; }
namespace math { BOTH float twice(float x) { return 2 * x; } }
__global__ void k(float* a, int n) {
  a[second] = Wrapped{math::twice(half_of(one()))}.x * BLOCK_X * M_PI * FLT_MAX;
}
int main() {
  float* a;
  CHECK(cudaMalloc(&a, 4));
  k<<<1, BLOCK_X>>>(a, 1);
}
)";

TEST_F(NativeCuda, HostCodeIsLeftOutAndLinesStay) {
  const std::string source(whole_program);
  EXPECT_EQ(compile(source).symbol, "_Z1kPfi");
  EXPECT_THAT([&] { compile(source + "__device__ void f() { std::vector<int> v; }\n"); },
              ThrowsMessage<CompileError>(testing::AllOf(testing::ContainsRegex("k.cu.29"),
                                                         HasSubstr("left out: cublas_v2.h"))));
  EXPECT_THROW(compile("#include <no_such.h>\n__global__ void k() {}"), CompileError);
}

TEST_F(NativeCuda, HostCodeIsKnownByItsHeadersToo) {
  EXPECT_EQ(compile("#include <vector>\n__global__ void k(float* a) { a[0] = 1; }\n"
                    "float first(const std::vector<float>& values) { return values[0]; }")
                .symbol,
            "_Z1kPf");
}

TEST_F(NativeCuda, TheToolkitsAndTheStandardHeadersCanBeIncluded) {
  std::string source;
  for (const char* header : {"math.h",
                             "cmath",
                             "stdint.h",
                             "cstdint",
                             "float.h",
                             "cfloat",
                             "limits.h",
                             "climits",
                             "stdio.h",
                             "cstdio",
                             "assert.h",
                             "cassert",
                             "stddef.h",
                             "cstddef",
                             "string.h",
                             "cstring",
                             "stdlib.h",
                             "cstdlib",
                             "algorithm",
                             "limits",
                             "type_traits",
                             "cuda_fp16.h",
                             "cuda_bf16.h",
                             "cooperative_groups.h",
                             "cooperative_groups/reduce.h",
                             "cub/cub.cuh",
                             "cuda/std/array"})
    source += std::format("#include <{}>\n", header);
  const CudaKernel compiled = compile(source + R"(
__global__ void k(float* a, half2* h) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  namespace cg = cooperative_groups;
  constexpr float most = INFINITY;
  const cuda::std::array<std::uint8_t, 2> two{UINT8_MAX, CHAR_BIT};
  float x = std::min(std::sqrt(a[cg::this_grid().thread_rank()]), most) + __low2float(*h) + two[1];
  x = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), x, cg::plus<float>());
  *a = Reduce(storage).Sum(x) + DBL_EPSILON + std::numeric_limits<float>::max() + offsetof(int2, y);
})");
  EXPECT_EQ(inline_obstacle(kernel, compiled), std::nullopt);
  EXPECT_FALSE(compiled.prints);
  EXPECT_GE(compiled.static_shared_bytes, 8 * sizeof(float));
}

TEST_F(NativeCuda, WhatNeedsAContextIsDroppedOrRefusedWithoutOne) {
  const std::string prints =
      "#include <cstdio>\n__global__ void k(int n) { std::printf(\"%d\", n); assert(n); }";
  EXPECT_THAT(compile(prints).module, HasSubstr("vprintf"));
  const CudaKernel dropped = compile(prints, false);
  EXPECT_TRUE(dropped.prints);
  EXPECT_THAT(dropped.module, Not(testing::AnyOf(HasSubstr("vprintf"), HasSubstr("__assertfail"))));
  EXPECT_EQ(inline_obstacle(kernel, dropped), std::nullopt);
  kernel.shared_bytes = 49 << 10;
  for (const auto& [source, why] : std::vector<std::pair<std::string, std::string>>{
           {"__device__ int v; __global__ void k() { ++v; }", "uses the __device__ variable 'v'"},
           {"__constant__ float c[2] = {1, 2}; __global__ void k(float* a) { *a = c[threadIdx.x]; "
            "}",
            "uses the __constant__ variable 'c'"},
           {"__global__ void k() {}", "more than 48 KiB"},
           {"__global__ void k(void* a) { *(void**)a = malloc(4); }", "calls malloc"},
           {"#include <cooperative_groups.h>\n__global__ void k() { "
            "cooperative_groups::this_grid().sync(); }",
            "synchronizes its whole grid"}})
    EXPECT_THAT(inline_obstacle(kernel, compile(source, false)), testing::Optional(HasSubstr(why)));
}

class NativeCudaRun : public OnEachBackend {
 protected:
  Scene scene_with(const std::string& source, const std::string& passes) {
    folder.write("k.cu", source);
    folder.write("scene.toml", R"(format = 1
parameters.n = { type = "int", default = 64, min = 1, max = 1000000 }
parameters.gain = { default = 0.5, min = 0, max = 1 }
buffers.a = { type = "float", size = 64 }
buffers.weights = { type = "float", size = 64 }
images.picture = { type = "rgba8", size = [1, 1] }
draw.image = "picture"
)" + passes);
    return open(folder.path());
  }
};

TEST_P(NativeCudaRun, KernelsOfOneFileRunWithDynamicSharedMemory) {
  const Scene scene = scene_with(R"(
static __global__ void count(double gain, float* out, bool n) { out[threadIdx.x] = threadIdx.x * gain * n; }
template <class T> __global__ void reverse(size_t n, T* a) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  a[threadIdx.x] = tile[n - 1 - threadIdx.x];
})",
                                 R"(passes = [
{ name = "count", cuda = "k.cu", threads = 64, block = 64, write = "a", arguments = ["n", "gain"], bind = { out = "a" } },
{ name = "turn", cuda = "k.cu", entry = "reverse<float>", threads = 64, block = 64, update = "a", arguments = "n", shared_bytes = "4 * n" }]
)");
  Simulation simulation = start(scene);
  simulation.step();
  const Array a = simulation.read("a");
  for (std::size_t i = 0; i < 64; ++i) EXPECT_EQ(a.at(i), static_cast<double>(63 - i) / 2);
  if (GetParam()->inline_kernels) {
    EXPECT_THROW(start(scene, {{"n", 20000}}), Unavailable);
  } else {
    EXPECT_THAT([&] { start(scene, {{"n", 1000000}}); },
                ThrowsMessage<InputError>(HasSubstr("this GPU's limit")));
  }
}

TEST_P(NativeCudaRun, PassesShareVariablesAndGetConstants) {
  const Scene scene = scene_with(R"(#include <cooperative_groups.h>
__device__ float last[64];
__constant__ float weights[64];
__constant__ float gain;
__global__ void fill(float* weights) { weights[threadIdx.x] = threadIdx.x; }
__global__ void store() { last[threadIdx.x] = weights[threadIdx.x] * gain; }
__global__ void load(float* a) {
  extern __shared__ float tile[];
  tile[15000 + threadIdx.x] = last[threadIdx.x];
  cooperative_groups::this_grid().sync();
  a[threadIdx.x] = tile[15000 + (threadIdx.x ^ 1)];
})",
                                 R"(passes = [
{ name = "fill", cuda = "k.cu", threads = 64, block = 64, write = "weights" },
{ name = "store", cuda = "k.cu", threads = 64, block = 64, read = "weights", arguments = "gain" },
{ name = "load", cuda = "k.cu", threads = 64, block = 64, write = "a", shared_bytes = 62000 }]
)");
  if (GetParam()->inline_kernels) {
    EXPECT_THAT([&] { start(scene); },
                ThrowsMessage<Unavailable>(HasSubstr("other CUDA backends")));
    return;
  }
  Simulation simulation = start(scene);
  simulation.step();
  const Array a = simulation.read("a");
  for (std::size_t i = 0; i < 64; ++i) EXPECT_EQ(a.at(i), static_cast<double>(i ^ 1U) / 2);
}

TEST_P(NativeCudaRun, VariablesHaveTheirInitialValues) {
  const Scene scene = scene_with(R"(__constant__ float steps[2] = {1, 2};
__device__ float starts[2] = {10, 20};
__device__ float totals[2];
__global__ void add() { totals[threadIdx.x] += steps[threadIdx.x]; }
__global__ void show(float* a) { a[threadIdx.x] = starts[threadIdx.x] + totals[threadIdx.x]; })",
                                 R"(passes = [
{ name = "add", cuda = "k.cu", threads = 2, block = 2, update = "a" },
{ name = "show", cuda = "k.cu", threads = 2, block = 2, write = "a" }]
)");
  if (GetParam()->inline_kernels) {
    EXPECT_THAT([&] { start(scene); }, ThrowsMessage<Unavailable>(HasSubstr(" variable '")));
    return;
  }
  Simulation simulation = start(scene);
  simulation.step();
  simulation.step();
  const Array a = simulation.read("a");
  EXPECT_EQ(std::pair(a.at(0), a.at(1)), std::pair(12.0, 24.0));
}

TEST_P(NativeCudaRun, PrintfReachesStdout) {
  const Scene scene = scene_with(
      R"(__global__ void k(float* a, int n) { printf("n is %d\n", n + int(a[0]++)); })",
      R"(passes = [{ name = "k", cuda = "k.cu", threads = 1, block = 1, update = "a", arguments = "n" }])");
  testing::internal::CaptureStdout();
  Simulation simulation = start(scene);
  simulation.step();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), GetParam()->inline_kernels ? "" : "n is 64\n");
  EXPECT_EQ(simulation.read("a").at(0), 1);
}

std::vector<const BackendInfo*> cuda_backends() {
  std::vector<const BackendInfo*> backends;
  std::ranges::copy_if(all_backends(), std::back_inserter(backends), &BackendInfo::cuda);
  return backends;
}

INSTANTIATE_TEST_SUITE_P(On, NativeCudaRun, testing::ValuesIn(cuda_backends()), backend_name);

}  // namespace
}  // namespace app
