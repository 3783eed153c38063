// Each cause, from facts alone.

#include <gmock/gmock.h>
#include <tandem/error.hpp>

#include <random>

#include "doctor/machines.hpp"

namespace tandem::diagnosis {
namespace {

using testing::HasSubstr;

class Diagnosis : public testing::Test {
 protected:
  /// Expects these findings and no others, and these words in what they say.
  std::vector<Finding> expect(const std::vector<Problem>& problems,
                              const std::vector<std::string>& words = {}) {
    std::vector<Finding> findings = diagnose(facts);
    std::vector<Problem> found;
    std::string said;
    for (const Finding& finding : findings) {
      found.push_back(finding.problem);
      said += finding.line() + ". " + finding.detail + '\n';
      EXPECT_FALSE(finding.cause.empty() || finding.remedy.empty());
    }
    EXPECT_EQ(found, problems) << said;
    for (const std::string& word : words) EXPECT_THAT(said, HasSubstr(word));
    return findings;
  }

  void fail_attempts(cudaError_t status) {
    for (Attempt& attempt : facts.attempts)
      attempt = {attempt.name, attempt.needs, Outcome::failed, "no", status};
  }

  void lose_cuda(cudaError_t status, int driver_version = 13000) {
    facts.cuda = {.driver_version = driver_version, .status = status};
    fail_attempts(status);
  }

  void draw_only_on(const std::vector<GraphicsDevice>& devices) {
    facts.egl = facts.vulkan = devices;
    facts.window.reset();
  }

  static void lose(Library& library, const std::string& missing) {
    library.outcome = Outcome::failed;
    library.error = missing + ": cannot open shared object file: No such file or directory";
  }

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  Gpu& gpu() { return facts.cuda.value().devices.front(); }
  void add_second_gpu(const Gpu& second) {
    facts.cuda = {.driver_version = 13000, .devices = {rtx, second}};
  }

  Facts facts = healthy_machine();
};

TEST_F(Diagnosis, HealthyMachinesRaiseNoAlarm) {
  expect({});
  facts.host = {.cuda_visible_devices = "0", .container = true, .remote_display = true};
  facts.egl = facts.vulkan = {on_intel, on_rtx};
  facts.libraries.push_back({Api::vulkan, "/lib32/radeon.so", "/icd/i686.json", "", Outcome::failed,
                             "wrong ELF class: ELFCLASS32"});
  expect({});
  add_second_gpu(second_rtx);
  facts.host.cuda_visible_devices = "0,1";
  expect({});
  facts = {};
  expect({});
}

TEST_F(Diagnosis, NoDriver) {
  lose_cuda(cudaErrorInsufficientDriver, 0);
  draw_only_on({on_intel});
  facts.host.cuda_visible_devices = "";
  expect({Problem::no_driver}, {"no NVIDIA driver", "580"});
  facts.host.container = true;
  expect({Problem::no_driver}, {"--gpus all"});
}

TEST_F(Diagnosis, DriverTooOld) {
  lose_cuda(cudaErrorInsufficientDriver, 12020);
  expect({Problem::driver_too_old}, {"CUDA 12.2, but 13", "580"});
  EXPECT_TRUE(compatible({.driver_version = 13000, .runtime_version = 13020}));
}

TEST_F(Diagnosis, GpuTooOldWhetherOrNotCudaStarts) {
  gpu().capability = 75;
  expect({});
  gpu().capability = 61;
  expect({Problem::gpu_too_old}, {"6.1", "7.5"});
  lose_cuda(cudaErrorInsufficientDriver, 11040);
  facts.driver.cards.front().capability = 35;
  expect({Problem::gpu_too_old}, {"3.5"});
}

TEST_F(Diagnosis, CudaDoesNotStart) {
  lose_cuda(cudaErrorSystemDriverMismatch);
  expect({Problem::driver_mismatch}, {"reboot"});
  lose_cuda(cudaErrorStubLibrary, 0);
  expect({Problem::stub_driver}, {"LD_LIBRARY_PATH"});
  lose_cuda(cudaErrorUnknown);
  expect({Problem::cuda_does_not_start}, {"999", "nvidia_uvm"});
  lose_cuda(cudaErrorOperatingSystem);
  expect({Problem::cuda_does_not_start}, {"304", "/dev/nvidiactl"});
  lose_cuda(cudaErrorNoDevice);
  expect({Problem::no_gpu}, {"nvidia-smi"});
}

TEST_F(Diagnosis, VisibleDevicesEmptyOrInvalid) {
  facts.host.cuda_visible_devices = "0,7";
  EXPECT_TRUE(expect({Problem::devices_invalid}, {"'7'"}).at(0).is_note());
  lose_cuda(cudaErrorNoDevice);
  facts.host.cuda_visible_devices = "";
  expect({Problem::devices_hidden}, {"unset it"});
  facts.host.cuda_visible_devices = "{7}";
  expect({Problem::devices_invalid}, {"={7}"});
}

TEST_F(Diagnosis, VisibleDevicesReorderedOrUuidsAreOnlyNotes) {
  add_second_gpu(second_rtx);
  facts.host.cuda_visible_devices = "1,0";
  EXPECT_TRUE(expect({Problem::devices_reordered}, {"RTX 4070 [aaaa]"}).at(0).is_note());
  facts.host.cuda_visible_devices = "GPU-aaaa,GPU-bbbb";
  EXPECT_TRUE(expect({Problem::devices_by_uuid}).at(0).is_note());
}

TEST_F(Diagnosis, VisibleDevicesHideTheGpuThatDraws) {
  facts.host.cuda_visible_devices = "1";
  facts.window = {.name = second_rtx.name, .uuid = second_rtx.uuid, .vendor = Vendor::nvidia};
  expect({Problem::graphics_gpu_hidden, Problem::devices_reordered}, {"RTX 3060"});
}

TEST_F(Diagnosis, ComputeModes) {
  gpu().compute_mode = ComputeMode::exclusive;
  EXPECT_TRUE(expect({Problem::compute_exclusive}).at(0).is_note());
  fail_attempts(cudaErrorDevicesUnavailable);
  EXPECT_FALSE(expect({Problem::compute_exclusive}, {"another process"}).at(0).is_note());
  gpu().compute_mode = ComputeMode::prohibited;
  expect({Problem::compute_prohibited}, {"nvidia-smi -c DEFAULT"});
}

TEST_F(Diagnosis, MigAndTccExplainTheMissingGraphics) {
  draw_only_on({on_llvmpipe});
  gpu().tcc = true;
  expect({Problem::tcc}, {"WDDM"});
  gpu() = {.name = "A100 MIG 1g.5gb", .uuid = "cccc", .capability = 80, .mig = true};
  expect({Problem::mig}, {"whole GPU"});
  lose_cuda(cudaErrorNoDevice);
  facts.driver.cards.front().mig = true;
  expect({Problem::mig}, {"no compute instance"});
}

TEST_F(Diagnosis, MemoryExhausted) {
  fail_attempts(cudaErrorMemoryAllocation);
  expect({Problem::memory_exhausted}, {"nvidia-smi"});
  facts.driver.cards.front().free_bytes = 40 << 20;
  draw_only_on({});
  facts.attempts.front().outcome = Outcome::crashed;
  expect({Problem::memory_exhausted}, {"only 40 of 12288 MiB"});
}

TEST_F(Diagnosis, TroubleOnAnotherGpuIsANote) {
  add_second_gpu({.name = "GTX 1060", .uuid = "dddd", .capability = 61});
  EXPECT_TRUE(expect({Problem::gpu_too_old}, {"GTX 1060"}).at(0).is_note());
}

TEST_F(Diagnosis, GraphicsOnTheIntegratedGpu) {
  facts.window = on_intel;
  EXPECT_EQ(expect({Problem::graphics_on_other_gpu},
                   {"Iris Xe", "RTX 4070", "__NV_PRIME_RENDER_OFFLOAD=1",
                    "__GLX_VENDOR_LIBRARY_NAME=nvidia"})
                .at(0)
                .blocks,
            std::vector{Ability::window_sharing});
  facts.window = on_rtx;
  facts.vulkan = {on_llvmpipe, on_intel};
  expect({Problem::graphics_on_other_gpu},
         {"Vulkan has", "[1111]", "[aaaa]", "__NV_PRIME_RENDER_OFFLOAD=1"});
}

TEST_F(Diagnosis, GraphicsInSoftware) {
  facts.window = on_llvmpipe;
  expect({Problem::graphics_in_software}, {"llvmpipe", "__GLX_VENDOR_LIBRARY_NAME=nvidia"});
  facts.host.remote_display = true;
  expect({Problem::graphics_in_software}, {"VirtualGL", "VNC", "SSH"});
  facts.host.wsl = true;
  facts.egl = facts.vulkan = {on_llvmpipe};
  expect({Problem::wsl}, {"host memory"});
}

TEST_F(Diagnosis, SeveralGpusBehindOneContextOrGroup) {
  GraphicsDevice linked = on_rtx;
  linked.gpus = 2;
  facts.window = linked;
  expect({Problem::several_gpus}, {"OpenGL spans 2", "SLI"});
  facts.vulkan = {linked};
  expect({Problem::several_gpus, Problem::several_gpus}, {"Vulkan spans 2"});
}

TEST_F(Diagnosis, ComputeWithoutGraphicsLibraries) {
  draw_only_on({});
  facts.libraries.resize(2);
  for (Library& library : facts.libraries) lose(library, library.file);
  const std::vector both(2, Problem::no_graphics_libraries);
  expect(both, {"libnvidia-gl", "libEGL_nvidia.so.0", "libGLX_nvidia.so.0"});
  facts.host.container = true;
  expect(both, {"NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"});
  lose(facts.libraries.emplace_back(Api::gl, "libEGL_nvidia.so.0", "/egl/10_nvidia.json"),
       "libEGL_nvidia.so.0");
  expect(
      {Problem::no_graphics_libraries, Problem::no_graphics_libraries, Problem::library_missing});
}

TEST_F(Diagnosis, NvidiasManifestMissingOrHidden) {
  facts.vulkan = {on_llvmpipe};
  facts.libraries.back().hidden_by = "VK_DRIVER_FILES";
  expect({Problem::manifest_hidden}, {"VK_DRIVER_FILES hides", "/icd/nvidia.json"});
  facts.libraries.pop_back();
  expect({Problem::manifest_missing}, {R"("library_path": "libGLX_nvidia.so.0")"});
}

TEST_F(Diagnosis, AManifestsLibraryOrItsDependencyIsMissing) {
  facts.vulkan = {on_llvmpipe};
  lose(facts.libraries.at(1), "libXext.so.6");
  lose(facts.libraries.at(3), "libXext.so.6");
  expect({Problem::dependency_missing}, {"/icd/nvidia.json", "needs libXext.so.6"});
  facts.libraries.at(3).hidden_by = "VK_DRIVER_FILES";  // as when software has taken its place
  EXPECT_FALSE(expect({Problem::dependency_missing}).at(0).is_note());

  facts = healthy_machine();
  lose(facts.libraries.emplace_back(Api::gl, "libgone.so", "/egl/gone.json"), "libgone.so");
  EXPECT_TRUE(
      expect({Problem::library_missing}, {"libgone.so, named by /egl/gone.json"}).at(0).is_note());
}

TEST_F(Diagnosis, Errors304And999WithNothingElseWrong) {
  for (const cudaError_t status : {cudaErrorOperatingSystem, cudaErrorUnknown}) {
    facts.attempts.front() = {"gl-cuda", {Ability::gl_sharing}, Outcome::failed, "no", status};
    expect({Problem::call_refused}, {std::to_string(status), "same GPU"});
    EXPECT_THAT([&] { check(status); },
                testing::ThrowsMessage<Error>(HasSubstr(diagnose(facts).at(0).line())));
  }
}

TEST_F(Diagnosis, AttemptsThatEndAlikeShareAFinding) {
  facts.attempts = {{"a", {Ability::gl}, Outcome::crashed, "Aborted"},
                    {"b", {Ability::gl}, Outcome::hung, "no answer"},
                    {"c", {Ability::cuda}, Outcome::crashed, "Aborted"},
                    {"d", {Ability::gl}, Outcome::failed, "odd"}};
  expect({Problem::crash, Problem::hang, Problem::unexplained},
         {"a, c crashed (Aborted)", "b hung", "d failed: odd"});
}

TEST_F(Diagnosis, EveryFailedAttemptGetsACause) {
  std::mt19937 random(1);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const std::vector<std::vector<GraphicsDevice>> lists{{}, {on_rtx}, {on_intel}, {on_llvmpipe}};
  const std::array statuses{cudaSuccess, cudaErrorUnknown, cudaErrorNoDevice,
                            cudaErrorMemoryAllocation, cudaErrorDevicesUnavailable};
  const std::array outcomes{Outcome::worked, Outcome::failed, Outcome::crashed, Outcome::hung};
  for (int round = 0; round < 2000; ++round) {
    facts = healthy_machine();
    if (random() % 3 == 0) lose_cuda(pick(statuses));
    if (random() % 5 == 0) facts.cuda.reset();
    facts.egl = pick(lists);
    facts.vulkan = pick(lists);
    for (Library& library : facts.libraries) library.outcome = pick(outcomes);
    for (Attempt& attempt : facts.attempts)
      attempt = {attempt.name, attempt.needs, pick(outcomes), "no", pick(statuses)};
    const std::vector<Finding> findings = diagnose(facts);
    for (const Attempt& attempt : facts.attempts) {
      ASSERT_TRUE(
          attempt.outcome == Outcome::worked ||
          std::ranges::any_of(findings,
                              [&](const Finding& each) { return each.blocks_any(attempt.needs); }))
          << "round " << round;
    }
  }
}

}  // namespace
}  // namespace tandem::diagnosis
