#include "folder/open.hpp"

#include <tandem/device.hpp>
#include <tandem/error.hpp>

#include <future>
#include <set>

#include "backends/cuda/executor.hpp"
#include "compile/compilers.hpp"
#include "folder/layout.hpp"
#include "folder/parse.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_architecture = 75;

/// Those of this machine's GPUs, so that a backend finds the result in the cache.
std::set<int> architectures() {
  std::set<int> found;
  try {
    for (const auto& device : tandem::cuda_devices())
      found.insert(std::max(cuda::architecture_of(device.ordinal), oldest_architecture));
  } catch (const tandem::Error&) {
    found.clear();  // CUDA source is checked all the same
  }
  return found.empty() ? std::set{oldest_architecture} : found;
}

[[noreturn]] void refuse_layout(const std::string& file, const Kernel& kernel,
                                const std::string& mismatch) {
  throw InputError(
      std::format("{}: does not fit the pass '{}': {}", file, kernel.pass.label, mismatch));
}

void check_cuda(const Plan& plan, const Kernel& kernel, Math math) {
  const std::string& label = kernel.pass.label;
  const std::string source = kernel_source(plan, kernel, {Language::cuda, math});
  std::string module;
  for (const int architecture : architectures())
    module = compile_cuda(label, source, architecture, math);
  if (!kernel.body.empty()) return;

  using namespace std::string_literals;
  const bool named = module.find(".text." + label + "\0"s) != std::string::npos ||
                     module.find(".entry " + label + '(') != std::string::npos;
  if (!named) {
    refuse_layout(kernel.native_cuda, kernel,
                  std::format("it needs extern \"C\" __global__ void {}(Arguments)", label));
  }
  try {
    compile_cuda(label, source + cuda_layout_assertions(plan, kernel), *architectures().begin(),
                 math);
  } catch (const CompileError& error) {
    refuse_layout(kernel.native_cuda, kernel,
                  failed_layout_assertion(error.what())
                      .value_or("its kernel must take a struct called Arguments"));
  }
}

void check_glsl(const Plan& plan, const Kernel& kernel, const Target& target) {
  const std::vector<std::uint32_t> code =
      compile_spirv(kernel.pass.label, kernel_source(plan, kernel, target), ShaderStage::compute);
  if (!kernel.body.empty()) return;
  if (const auto mismatch = spirv_layout_mismatch(plan, kernel, code))
    refuse_layout(kernel.native_glsl, kernel, *mismatch);
}

/// Checks the passes side by side, and returns the first one's failure.
std::optional<std::string> first_failure(const Plan& plan,
                                         const std::function<void(const Kernel&)>& check) {
  std::vector<std::future<void>> jobs;
  std::set<std::string> labels;
  for (const Kernel& kernel : plan.kernels) {
    if (labels.insert(kernel.pass.label).second)
      jobs.push_back(std::async(std::launch::async, check, std::cref(kernel)));
  }
  try {
    for (auto& job : jobs) job.get();
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    return message.substr(0, message.find_last_not_of(" \n") + 1);
  }
  return std::nullopt;
}

void compile(const Plan& plan, const Target& glsl, Origin& origin) {
  auto cuda_job = std::async(std::launch::async, [&] {
    if (origin.no_cuda) return std::optional<std::string>();
    return first_failure(plan, [&](const Kernel& each) { check_cuda(plan, each, glsl.math); });
  });
  const auto glsl_failure =
      origin.no_glsl
          ? std::nullopt
          : first_failure(plan, [&](const Kernel& each) { check_glsl(plan, each, glsl); });
  const auto cuda_failure = cuda_job.get();
  if (cuda_failure) origin.no_cuda = {*cuda_failure, true};
  if (glsl_failure) origin.no_glsl = {*glsl_failure, true};

  if (origin.no_cuda && origin.no_glsl) {
    throw InputError(std::format("the scene works in neither language.\nGLSL: {}\nCUDA: {}",
                                 origin.no_glsl->reason, origin.no_cuda->reason));
  }
  if (cuda_failure)
    origin.no_cuda = {"the scene works as GLSL, but not as CUDA\n" + *cuda_failure, true};
  if (glsl_failure)
    origin.no_glsl = {"the scene works as CUDA, but not as GLSL\n" + *glsl_failure, true};
}

}  // namespace

std::optional<fs::path> scene_folder(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    if (fs::exists(path / scene_file)) return fs::canonical(path);
    throw InputError(
        std::format("'{}' has no {}; 'tandem new' writes one", path.string(), scene_file));
  }
  if (path.filename() != scene_file || !fs::exists(path)) return std::nullopt;
  return fs::canonical(fs::absolute(path).parent_path());
}

Scene open_scene(const fs::path& folder, Files& files, Target glsl) {
  Scene scene = to_scene(parse(folder, files));
  // Sizes reach kernels as arguments, so any plan has the same sources.
  const Plan plan =
      scene.plan({Parameters(scene.parameters, DeviceClass::discrete), {}, {1, 1}, {}});
  glsl.language = Language::vulkan;
  if (scene.origin) compile(plan, glsl, *scene.origin);
  return scene;
}

}  // namespace app::folder
