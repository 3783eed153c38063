#include "commands/commands.hpp"
#include "commands/outputs.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tools/conformance/conformance.hpp"
#include "tools/verify/regression.hpp"
#include "tools/verify/scenes.hpp"
#include "tools/verify/threads.hpp"
#include "tools/verify/trial.hpp"
#include "ui/recovery/loss_handler.hpp"

namespace app {
namespace {

struct Suites {
  std::vector<const Scene*> scenes;
  bool threads = false;
  bool conformance = false;
};

Suites choose_suites(const SceneOptions& options) {
  if (options.scene == "threads") return {.threads = true};
  if (options.scene == "conformance") return {.conformance = true};
  const bool unknown = !options.scene.empty() && !options.folder() &&
                       options.scene.find('/') == std::string::npos &&
                       std::ranges::count(built_in_scenes(), options.scene, &Scene::name) == 0;
  if (unknown) {
    throw InputError(std::format("unknown scene '{}'; choose from: {}, threads, conformance",
                                 options.scene, join(built_in_scenes(), ", ", &Scene::name)));
  }
  return {options.scenes(), options.scene.empty(), options.scene.empty()};
}

/// Reads --set and --load, if the run is one that can take them.
std::optional<Request> read_inputs(const SceneOptions& options, const VerifyOptions& verify,
                                   const Suites& suites, Devices& devices) {
  if (options.settings.empty() && options.loads.empty() && verify.record.empty() &&
      verify.against.empty())
    return std::nullopt;
  if (suites.scenes.size() != 1)
    throw InputError("--set, --load, --record and --against need one scene; name it with --scene");
  return options.request(*suites.scenes.front(), [&] {
    return open_backend(choose_backend(options.backend_or_auto(), devices, suites.scenes.front()),
                        devices);
  });
}

/// Reports on each, and returns those that can run.
std::vector<const BackendInfo*> try_backends(const std::vector<const BackendInfo*>& asked,
                                             Devices& devices, bool require_cuda, Report& report) {
  std::vector<const BackendInfo*> working;
  for (const BackendInfo* backend_info : asked) {
    Result result{"all", can_run_check, backend_info->name};
    report.begin(result);
    if (const auto obstacle = obstacle_to(*backend_info, devices)) {
      result.outcome = require_cuda && backend_info->cuda ? Outcome::failed : Outcome::skipped;
      result.detail = *obstacle;
    } else {
      working.push_back(backend_info);
      const bool checked = backend_info->draws == Api::gl || devices.vulkan_validated();
      result.detail = std::format("{}; validation {}", open_backend(*backend_info, devices).name,
                                  checked ? "on" : "off, since its layer is not installed");
    }
    report.add(result);
  }
  if (working.empty())
    report.add({"all", can_run_check, "any", Outcome::failed, "nothing was verified"});
  return working;
}

/// Every kernel starts compiling first, so that the GPU seldom waits for one.
void verify_kernels(const Verifier& verifier, const Suites& suites,
                    const std::optional<Request>& inputs) {
  std::deque<SceneSuite> scenes;
  for (const Scene* scene : suites.scenes) {
    // The references hold only for their own cases' inputs.
    std::vector<Case> cases = inputs ? std::vector{comparison_case(*scene)} : cases_of(*scene);
    if (inputs) add_inputs(cases.front(), *inputs);
    scenes.emplace_back(verifier, *scene, std::move(cases));
  }
  CompileAhead ahead(verifier.devices);
  for (SceneSuite& scene : scenes) scene.compile(ahead);
  if (suites.threads) compile_threads(verifier, ahead);

  for (; !scenes.empty(); scenes.pop_front()) scenes.front().run();
  if (suites.threads) verify_threads(verifier);
}

/// A CUDA backend that opens but has no source to run has verified nothing.
void require_cuda_source(const Suites& suites, Report& report) {
  for (const Scene* scene : suites.scenes) {
    if (const MissingLanguage* gap = scene->missing_language(true); gap != nullptr && !gap->broken)
      report.add({scene->name, "has a source", "CUDA", Outcome::failed, gap->reason});
  }
}

void require_junit_file(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 5> suitable{"", "xml", "junit", "txt", "log"};
  if (std::ranges::count(suitable, extension_of(path)) == 0) {
    throw InputError(std::format("cannot write '{}': --junit writes XML; end the name with .xml",
                                 path.string()));
  }
  require_writable(path);
}

void conclude(Report& report, std::ostream& table, const std::string& junit) {
  report.wait();
  table << '\n' << report.summary() << '\n';
  if (!junit.empty())
    write_file(output_path(junit), [&](std::ostream& xml) { report.write_junit(xml); });
}

}  // namespace

int verify_command(const SceneOptions& options, const VerifyOptions& verify) {
  const Suites suites = choose_suites(options);
  if (!verify.junit.empty()) require_junit_file(output_path(verify.junit));
  DeviceOptions validated = options.devices;
  validated.validate = true;
  Devices devices(validated);
  const std::optional<Request> inputs = read_inputs(options, verify, suites, devices);
  std::optional<Replay> replay;
  if (inputs && !verify.against.empty()) replay.emplace(verify.against, *inputs);
  const bool records = !verify.record.empty();
  if (records) require_recordable(verify.record, verify.overwrite);
  const std::vector<const BackendInfo*> asked =
      records
          ? std::vector{&choose_backend(options.backend_or_auto(), devices, suites.scenes.front())}
          : options.known_backends(devices);
  const std::string only_backend = options.backend.empty() && !records ? "" : asked.front()->name;
  if (verify.require_cuda && !only_backend.empty() && !asked.front()->cuda)
    throw InputError(std::format("--require cuda cannot be met by {}", only_backend));

  std::ostream& table = verify.junit == "-" ? std::cerr : std::cout;
  Report report(table);
  const DeviceLossHandler last_words([&](const DeviceLoss& fault) {
    report.interrupt(fault.reason);
    conclude(report, table, verify.junit);
  });
  const Verifier verifier{devices, report,
                          try_backends(asked, devices, verify.require_cuda, report)};
  if (inputs && records) {
    record(verifier, *inputs, verify.record, verify.overwrite);
  } else if (replay) {
    replay->run(verifier);
  } else {
    verify_kernels(verifier, suites, inputs);
  }
  if (verify.require_cuda) require_cuda_source(suites, report);
  if (suites.conformance) {
    verify_conformance(verifier, only_backend,
                       verify.require_cuda ? Outcome::failed : Outcome::skipped, table);
  }
  // Those from opening a device, or from compiling ahead, belong to no other check.
  if (const unsigned complaints = devices.log().count(); complaints != 0) {
    report.add({"all", "validation", "any", Outcome::failed,
                std::format("{} messages in all; see stderr", complaints)});
  }
  conclude(report, table, verify.junit);
  return report.count(Outcome::failed) == 0 ? 0 : 1;
}

}  // namespace app
