#include "tools/conformance/conformance.hpp"

#include "tools/conformance/checks.hpp"

namespace app {
namespace {

struct SharingMethod {
  std::string backend;
  std::unique_ptr<conformance::Sharing> (*open)(Devices&);
  unsigned cycles = 1000;
};

}  // namespace

void verify_conformance(const Verifier& verifier, std::string_view backend,
                        Outcome when_unavailable, std::ostream& out) {
  using namespace conformance;
  std::vector<SharingMethod> ways;
  for (const BackendInfo& backend_info : known_backends()) {
    if (!backend_info.shares_memory() || (!backend.empty() && backend_info.name != backend))
      continue;
    // The import repeats all of Vulkan's slow allocations, so it gets fewer cycles.
    ways.push_back(backend_info.imports
                       ? SharingMethod{backend_info.name, open_gl_import, 250}
                       : SharingMethod{backend_info.name, backend_info.draws == Api::gl
                                                              ? open_gl_registration
                                                              : open_vulkan_export});
  }
  if (ways.empty()) {
    verifier.report.add({"conformance", "sharing", std::string(backend), Outcome::skipped,
                         "this backend shares nothing through the interop library"});
  }

  verifier.report.wait();  // Other threads would disturb the count of descriptors.
  std::string matrix;
  for (const SharingMethod& way : ways) {
    std::unique_ptr<Sharing> sharing;
    try {
      tandem::cuda_devices();  // This throws first, since no CUDA driver is the clearer reason.
      sharing = way.open(verifier.devices);
    } catch (const std::runtime_error& error) {
      verifier.report.add({"conformance", "sharing", way.backend, when_unavailable, error.what()});
      continue;
    }
    try {
      const Kernels kernels(sharing->cuda_ordinal());
      const CheckContext checks{verifier, way.backend, *sharing, kernels};
      matrix += check_matrix(checks);
      check_stamps(checks);
      check_lifetimes(checks, way.cycles);
      if (way.open == open_vulkan_export) check_failures(checks);
    } catch (const std::runtime_error& error) {
      verifier.report.add({"conformance", "sharing", way.backend, Outcome::failed, error.what()});
    }
  }
  verifier.report.wait();
  if (!matrix.empty()) out << '\n' << matrix_heading() << matrix;
}

}  // namespace app
