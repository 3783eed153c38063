#include <gtest/gtest.h>

#include "compile/compilers.hpp"
#include "compile/compute_shader.hpp"
#include "scenes/builtin/scenes.hpp"
#include "tools/bench/experiments.hpp"
#include "tools/inspect/data_reader.hpp"
#include "tools/inspect/threads.hpp"

namespace app {
namespace {

const DeviceTraits nvidia{
    .subgroups = true, .warp_size = 32, .max_shared_bytes = 49152, .sm_count = 132};

Plan plan_to_inspect(const Scene& scene, const std::vector<Setting>& settings = {}) {
  Parameters parameters(scene.parameters, DeviceClass::discrete);
  for (const Setting& setting : settings) parameters.set(setting.name, setting.value);
  return scene.plan({parameters, nvidia, {640, 360}, {}});
}

void expect_both_languages_compile(const Plan& plan, const Kernel& kernel) {
  const std::string& label = kernel.pass.label;
  EXPECT_TRUE(compile_cuda(label, kernel_source(plan, kernel, {Language::cuda}), 90, Math::fast)
                  .starts_with("\177ELF"));
  EXPECT_FALSE(
      compile_spirv(label, kernel_source(plan, kernel, {Language::vulkan}), ShaderStage::compute)
          .empty());
}

TEST(InspectKernels, ThreadRecorderCompiles) {
  const Plan plan = plan_threads({{3, 2}, {5, 3, 7}}, nvidia);
  expect_both_languages_compile(plan, plan.kernels.at(0));
}

TEST(InspectKernels, ExperimentsCompile) {
  for (const Experiment& experiment : experiments()) {
    const Plan plan =
        plan_to_inspect(*experiment.probe, {{experiment.parameter, experiment.values.back()}});
    expect_both_languages_compile(plan, plan.kernels.at(0));
  }
}

TEST(InspectKernels, EveryImagePassCompilesWhenTraced) {
  int traced = 0;
  for (const Scene& scene : built_in_scenes()) {
    for (const std::string& image : traceable_images(plan_to_inspect(scene))) {
      Plan plan = plan_to_inspect(scene);
      attach({.traced_image = image}, nvidia, plan);
      for (const Kernel& kernel : plan.kernels) {
        if (kernel.pass.bindings.back().name != trace_name) continue;
        expect_both_languages_compile(plan, kernel);
        ++traced;
      }
    }
  }
  EXPECT_GE(traced, 11);
}

TEST(InspectKernels, TheDataKernelCompilesForBuffersAndImages) {
  Plan plan;
  plan.add(Resource{"buffer", Kind::buffer, {Scalar::f64, 3}, {7}});
  plan.add(Resource{"volume", Kind::image, rgba16f, {2, 3, 4}});
  plan.display = plan.add(Resource{"image", Kind::image, rgba8, {3, 4}});
  const DataReader reader(plan, list_series(plan));
  ASSERT_EQ(plan.kernels.size(), 3);
  for (const Kernel& kernel : plan.kernels) expect_both_languages_compile(plan, kernel);
}

TEST(InspectKernels, SharedMemoryIsReadFromSpirv) {
  const Scene& probe = *experiments().back().probe;
  for (const double kibibytes : {1, 24}) {
    const Plan plan = plan_to_inspect(probe, {{"shared_kib", kibibytes}});
    EXPECT_EQ(ComputeShader(plan, plan.kernels.at(0), nvidia, Math::fast).shared_bytes(),
              1024 * kibibytes);
    // The emulated warps' array does not count where nothing shuffles.
    EXPECT_EQ(ComputeShader(plan, plan.kernels.at(0), {}, Math::fast).shared_bytes(),
              1024 * kibibytes);
  }
}

}  // namespace
}  // namespace app
