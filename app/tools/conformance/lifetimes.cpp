#include <unistd.h>

#include <algorithm>

#include "tools/conformance/checks.hpp"
#include "tools/conformance/descriptors.hpp"

namespace app::conformance {
namespace {

using tandem::check;

double free_mebibytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free) / (1 << 20);
}

/// Returns a buffer on even cycles and an image on odd ones, of 1 MiB or more.
Spec spec_for(unsigned cycle, unsigned growth) {
  const unsigned side = 513 + cycle % 64 + growth;
  if (cycle % 2 == 0) return {{.shape = ObjectKind::buffer}, format_named("RGBA8"), {side * side}};
  return {{.shape = ObjectKind::plane}, format_named("RGBA8"), {side, side}};
}

void use(const CheckContext& checks, Subject& subject, const Spec& spec) {
  subject.upload();
  subject.visit(checks.kernels.stream(), [&](const auto& access, const auto& resource) {
    checks.kernels.exchange(access, resource, spec, nullptr, nullptr);
  });
}

void run_cycles(const CheckContext& checks, unsigned count) {
  for (unsigned cycle = 0; cycle < count; ++cycle) {
    std::unique_ptr<Subject> subject = checks.sharing.create(spec_for(cycle, 0));
    const Spec resized = spec_for(cycle, 31);
    subject = checks.sharing.create(resized);
    use(checks, *subject, resized);
  }
  checks.sharing.finish();
}

/// New descriptors take the lowest free numbers: those that the imports have just used up. Closing
/// one of those again at teardown would close an unrelated descriptor.
std::vector<Measure> count_wrongly_closed(const CheckContext& checks) {
  double closed = 0;
  for (const unsigned cycle : {0U, 1U}) {
    std::unique_ptr<Subject> subject = checks.sharing.create(spec_for(cycle, 0));
    use(checks, *subject, spec_for(cycle, 0));
    std::array<int, 16> unrelated{};
    std::ranges::generate(unrelated, open_unrelated_descriptor);
    subject.reset();
    for (const int descriptor : unrelated) closed += close(descriptor) == 0 ? 0 : 1;
  }
  return {{"closed by teardown", closed}};
}

}  // namespace

std::vector<Measure> measure_growth(unsigned cycles, const std::function<void(unsigned)>& run) {
  run(20);  // Drivers fill their pools.
  const double memory = free_mebibytes();
  const std::ptrdiff_t descriptors = count_open_descriptors();
  run(cycles);
  // The free memory is the whole GPU's. Leaking any one of the resources would cost 1 MiB a cycle.
  return {{"MiB lost", memory - free_mebibytes(), 64},
          {"descriptors gained", static_cast<double>(count_open_descriptors() - descriptors)}};
}

void check_lifetimes(const CheckContext& checks, unsigned cycles) {
  checks.check(std::to_string(cycles) + " resize cycles",
               [&] { return measure_growth(cycles, std::bind_front(run_cycles, checks)); });
  checks.check("unrelated descriptors", [&] { return count_wrongly_closed(checks); });
}

}  // namespace app::conformance
