#include <thread>

#include "commands/commands.hpp"
#include "tools/doctor/probes.hpp"
#include "tools/doctor/report.hpp"
#include "ui/window/windows.hpp"

namespace app {
namespace {

std::optional<tandem::diagnosis::GraphicsDevice> describe_window() {
  const ui::Glfw glfw;
  if (!glfw.has_display()) return std::nullopt;
  ui::Windows windows({64, 64}, false);
  Devices devices(windows.attach({}));
  devices.window_gl();
  return tandem::diagnosis::describe_gl();
}

}  // namespace

int doctor_command(const DoctorOptions& options) {
  if (!options.probe.empty()) {
    doctor::answer_probe(options.probe, describe_window);
    return 0;
  }
  using namespace std::chrono_literals;
  doctor::ProbeRunner probe_runner(options.timeout ? doctor::Seconds(*options.timeout)
                                                   : doctor::default_timeout);
  const auto patience = std::chrono::steady_clock::now() + 5s;
  bool told = false;
  for (;; std::this_thread::sleep_for(5ms)) {
    if (const std::optional<doctor::Results> results = probe_runner.poll()) {
      std::cout << (options.json ? results_json(*results) : report_text(make_report(*results)));
      return results->working() > 0 ? 0 : 1;
    }
    if (std::chrono::steady_clock::now() > patience && !std::exchange(told, true))
      std::cerr << "tandem: still waiting for " << probe_runner.awaited() << '\n';
  }
}

}  // namespace app
