#include "commands/commands.hpp"
#include "conformance/conformance.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "verify/threads.hpp"

namespace app {

int verify_command(const SceneOptions& options, const VerifyOptions& verify) {
  const bool only_conformance = options.scene == "conformance";
  const bool only_threads = options.scene == "threads";
  const auto scenes =
      only_conformance || only_threads ? std::vector<const Scene*>{} : options.scenes();
  if (!verify.junit.empty()) require_writable(verify.junit);
  DeviceOptions validated = options.devices;
  validated.validate = true;
  Devices devices(validated);
  Report report(std::cout);
  Verifier verifier{devices, report};

  for (const Route* route : options.routes(devices)) {
    if (const auto obstacle = obstacle_to(*route, devices)) {
      report.add({"all", "can run", route->name,
                  verify.require_cuda && route->cuda ? Outcome::failed : Outcome::skipped,
                  *obstacle});
      continue;
    }
    verifier.routes.push_back(route);
    const bool checked = route->draws == Api::gl || devices.vulkan_validated();
    report.add({"all", "can run", route->name, Outcome::passed,
                std::format("{}; validation {}", open_route(*route, devices).name,
                            checked ? "on" : "off, since its layer is not installed")});
  }
  if (verifier.routes.empty())
    report.add({"all", "can run", "any", Outcome::failed, "nothing was verified"});
  if (verify.require_cuda && !options.backend.empty() && !verifier.routes.front()->cuda) {
    throw InputError(
        std::format("--require cuda cannot be met by {}", verifier.routes.front()->name));
  }

  for (const Scene* scene : scenes) verify_scene(verifier, *scene);
  if (only_threads || options.scene.empty()) verify_threads(verifier);
  if (only_conformance || options.scene.empty()) {
    verify_conformance(verifier, options.backend.empty() ? "" : verifier.routes.front()->name,
                       verify.require_cuda ? Outcome::failed : Outcome::skipped, std::cout);
  }

  std::cout << report.summary() << '\n';
  if (!verify.junit.empty())
    write_file(verify.junit, [&](std::ostream& xml) { report.write_junit(xml); });
  return report.count(Outcome::failed) == 0 && devices.log().count() == 0 ? 0 : 1;
}

}  // namespace app
