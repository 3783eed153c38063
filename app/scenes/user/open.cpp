#include "scenes/user/open.hpp"

#include <tandem/device.hpp>
#include <tandem/error.hpp>

#include <deque>
#include <set>

#include "compile/compilers.hpp"
#include "compile/cuda_kernel.hpp"
#include "compile/includes.hpp"
#include "devices/cuda/device.hpp"
#include "scenes/user/explain.hpp"
#include "scenes/user/layout.hpp"
#include "scenes/user/name_clash.hpp"
#include "scenes/user/parse.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_architecture = 75;

/// Returns the architectures of this machine's GPUs, so that a backend finds the result in the
/// cache.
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

void check_cuda(const Plan& plan, const Kernel& kernel, Math math) {
  for (const int architecture : architectures())
    compile_cuda_kernel(plan, kernel, {architecture, math});
}

std::optional<std::string> first_inline_obstacle(const Plan& plan, Math math) {
  for (const Kernel& kernel : plan.kernels) {
    if (!is_users_native(kernel)) continue;
    const CudaKernel compiled = compile_cuda_kernel(plan, kernel, {*architectures().begin(), math});
    if (auto obstacle = inline_obstacle(kernel, compiled)) return obstacle;
  }
  return std::nullopt;
}

void check_glsl(const Plan& plan, const Kernel& kernel, const Target& target) {
  const std::vector<std::uint32_t> code =
      compile_spirv(kernel.pass.label, kernel_source(plan, kernel, target), ShaderStage::compute);
  if (!kernel.body.empty()) return;
  if (const auto mismatch = spirv_layout_mismatch(plan, kernel, code))
    throw PassMismatch(kernel.native_glsl, kernel, *mismatch);
}

using Declarations = decltype(Description::declarations);

/// Checks each pass in one language, on the shared pool of threads.
class LanguageCheck {
 public:
  using Check = std::function<void(const Plan&, const Kernel&)>;

  LanguageCheck(const Plan& plan, std::string_view language, bool wanted, Check check)
      : plan_(plan), language_(language), check_(std::move(check)) {
    std::set<std::string> labels;
    for (const Kernel& kernel : plan.kernels) {
      const bool built_in = !kernel.body.empty() && !plan.sources.contains(kernel.body);
      if (wanted && !built_in && labels.insert(kernel.pass.label).second)
        jobs_.emplace_back(&kernel, [this, &kernel] { return failure_of(plan_, kernel); });
    }
  }

  /// Returns the first pass's failure. Throws an InputError if a name in scene.toml caused it.
  std::optional<std::string> first_failure(const Declarations& declarations) {
    for (const auto& [kernel, job] : jobs_) {
      std::optional<std::string> failure = job.get();
      if (!failure) continue;
      const Kernel& failed = *kernel;
      while (!jobs_.empty()) jobs_.pop_back();  // This cancels those that have not begun.
      if (failed.body.empty()) return failure;
      require_usable_names(failed, declarations);
      if (lacks_entry_point(failed)) {
        return std::format(
            "{}:1: the file has no KERNEL; put the code of the pass '{}' in KERNEL {{ }}",
            failed.body, failed.pass.label);
      }
      return explain_errors(*failure, plan_, failed, declarations);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<std::string> failure_of(const Plan& plan,
                                                      const Kernel& kernel) const {
    try {
      check_(plan, kernel);
      return std::nullopt;
    } catch (const std::runtime_error& error) {
      const std::string message = error.what();
      return message.substr(0, message.find_last_not_of(" \n") + 1);
    }
  }

  /// The word alone proves nothing, since it may be in a comment, so the compiler is asked too.
  [[nodiscard]] bool lacks_entry_point(const Kernel& kernel) const {
    const std::string code = expand_includes(plan_.sources, kernel.body, {});
    if (code.find("KERNEL") == std::string::npos && code.find(" main(") == std::string::npos)
      return true;
    Plan completed = plan_;
    completed.sources.at(kernel.body) += "\nKERNEL {}\n";
    return !failure_of(completed, kernel);
  }

  void require_usable_names(const Kernel& kernel, const Declarations& declarations) const {
    const auto name = find_clashing_name(plan_, kernel, [&](const Plan& plan, const Kernel& trial) {
      return !failure_of(plan, trial);
    });
    if (!name) return;
    throw InputError(std::format(
        "{}: the name '{}' is reserved: it is a keyword, type, function or macro when the pass "
        "'{}' is compiled as {}; choose another",
        declarations.at(*name), *name, kernel.pass.label, language_));
  }

  const Plan& plan_;
  std::string_view language_;
  Check check_;
  std::deque<std::pair<const Kernel*, Job<std::optional<std::string>>>> jobs_;
};

void compile(const Plan& plan, const Target& glsl, const Declarations& declarations,
             UserSceneInfo& user_info) {
  LanguageCheck as_glsl(
      plan, "GLSL", !user_info.no_glsl,
      [&](const Plan& owner, const Kernel& each) { check_glsl(owner, each, glsl); });
  LanguageCheck as_cuda(
      plan, "CUDA", !user_info.no_cuda,
      [&](const Plan& owner, const Kernel& each) { check_cuda(owner, each, glsl.math); });
  const auto glsl_failure = as_glsl.first_failure(declarations);
  const auto cuda_failure = as_cuda.first_failure(declarations);
  if (cuda_failure) user_info.no_cuda = {*cuda_failure, true};
  if (glsl_failure) user_info.no_glsl = {*glsl_failure, true};
  if (!user_info.no_cuda) user_info.no_inline_kernels = first_inline_obstacle(plan, glsl.math);

  if (user_info.no_cuda && user_info.no_glsl) {
    if (user_info.no_cuda->reason == user_info.no_glsl->reason)
      throw InputError(user_info.no_cuda->reason);
    throw InputError(std::format("the scene works in neither language.\nGLSL: {}\nCUDA: {}",
                                 user_info.no_glsl->reason, user_info.no_cuda->reason));
  }
  if (cuda_failure)
    user_info.no_cuda = {"the scene works as GLSL, but not as CUDA\n" + *cuda_failure, true};
  if (glsl_failure)
    user_info.no_glsl = {"the scene works as CUDA, but not as GLSL\n" + *glsl_failure, true};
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
  Description description = parse(folder, files);
  const Declarations declarations = description.declarations;
  Scene scene = to_scene(std::move(description));
  // Sizes reach kernels as arguments, so any plan has the same sources.
  const Plan plan =
      scene.plan({Parameters(scene.parameters, DeviceClass::discrete), {}, {1, 1}, {}});
  glsl.language = Language::vulkan;
  if (scene.user_info) compile(plan, glsl, declarations, *scene.user_info);
  return scene;
}

}  // namespace app::folder
