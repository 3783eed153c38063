#include "conformance/conformance.hpp"

#include "conformance/checks.hpp"

namespace app {
namespace {

struct Way {
  std::string backend;
  std::unique_ptr<conformance::Sharing> (*open)(Devices&);
  unsigned cycles = 1000;
};

}  // namespace

void verify_conformance(const Verifier& verifier, std::string_view backend,
                        Outcome when_unavailable, std::ostream& out) {
  using namespace conformance;
  std::vector<Way> ways;
  for (const Route& route : routes()) {
    if (!route.shares_memory() || (!backend.empty() && route.name != backend)) continue;
    // The import repeats all of Vulkan's slow allocations, so it gets fewer cycles.
    ways.push_back(route.imports ? Way{route.name, open_gl_import, 250}
                                 : Way{route.name, route.draws == Api::gl ? open_gl_registration
                                                                          : open_vulkan_export});
  }
  if (ways.empty()) {
    verifier.report.add({"conformance", "sharing", std::string(backend), Outcome::skipped,
                         "this backend shares nothing through the interop library"});
  }

  verifier.report.wait();  // other threads would disturb the count of descriptors
  std::string matrix;
  for (const Way& way : ways) {
    std::unique_ptr<Sharing> sharing;
    try {
      tandem::cuda_devices();  // a missing CUDA driver is the more useful reason
      sharing = way.open(verifier.devices);
    } catch (const std::runtime_error& error) {
      verifier.report.add({"conformance", "sharing", way.backend, when_unavailable, error.what()});
      continue;
    }
    try {
      const Kernels kernels(sharing->cuda_ordinal());
      const Rig rig{verifier, way.backend, *sharing, kernels};
      matrix += check_matrix(rig);
      check_stamps(rig);
      check_lifetimes(rig, way.cycles);
      if (way.open == open_vulkan_export) check_failures(rig);
    } catch (const std::runtime_error& error) {
      verifier.report.add({"conformance", "sharing", way.backend, Outcome::failed, error.what()});
    }
  }
  verifier.report.wait();
  if (!matrix.empty()) out << '\n' << matrix_heading() << matrix;
}

}  // namespace app
