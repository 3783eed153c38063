#include <gtest/gtest.h>

#include "compile/compilers.hpp"
#include "scenes/builtin/scenes.hpp"

namespace app {
namespace {

const DeviceTraits cuda_device{.subgroups = true,
                               .warp_size = 32,
                               .max_shared_bytes = 49152,
                               .max_buffer_bytes = std::size_t{1} << 31};

Plan plan_to_compile(const Scene& scene, const std::vector<Setting>& settings) {
  Parameters parameters(scene.parameters, DeviceClass::discrete);
  for (const Setting& setting : settings) parameters.set(setting.name, setting.value);
  return scene.plan({parameters, cuda_device, {1280, 720}, {}});
}

void expect_cubins(const Plan& plan, int architecture, Math math) {
  for (const Kernel& kernel : plan.kernels) {
    const std::string source = kernel_source(plan, kernel, {Language::cuda, math});
    const std::string cubin = compile_cuda(kernel.pass.label, source, architecture, math);
    EXPECT_TRUE(cubin.starts_with("\177ELF")) << kernel.pass.label;
    EXPECT_NE(cubin.find(".text." + kernel.pass.label), std::string::npos) << kernel.pass.label;
  }
}

class Architecture : public testing::TestWithParam<int> {};

TEST_P(Architecture, CompilesEveryKernel) {
  for (const Scene& scene : built_in_scenes())
    expect_cubins(plan_to_compile(scene, {}), GetParam(), Math::fast);
}

INSTANTIATE_TEST_SUITE_P(Cuda, Architecture, testing::Values(75, 80, 86, 89, 90, 100, 120),
                         [](const auto& each) { return "sm_" + std::to_string(each.param); });

TEST(CudaKernels, CompileWithPreciseMath) {
  for (const Scene& scene : built_in_scenes())
    expect_cubins(plan_to_compile(scene, {}), 90, Math::precise);
}

TEST(CudaKernels, CompileForEveryPreset) {
  for (const Scene& scene : built_in_scenes()) {
    for (const Preset& preset : scene.presets)
      expect_cubins(plan_to_compile(scene, preset.settings), 90, Math::fast);
  }
}

TEST(CudaKernels, BecomePtxForAGpuNewerThanTheCompiler) {
  const std::string module =
      compile_cuda("nothing", "extern \"C\" __global__ void nothing() {}", 990, Math::fast);
  EXPECT_NE(module.find(".entry nothing"), std::string::npos);
}

}  // namespace
}  // namespace app
