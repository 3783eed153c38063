#include "verify/verifier.hpp"

#include <chrono>

#include "support/text.hpp"

namespace app {

void Verifier::check(const std::string& suite, const std::string& name, const std::string& backend,
                     const std::function<std::vector<Measure>()>& measure) const {
  const auto start = std::chrono::steady_clock::now();
  const unsigned complaints = devices.log().count();
  Result result{suite, name, backend, Outcome::failed};
  try {
    std::vector<Measure> measures = measure();
    if (devices.log().count() != complaints) {
      measures.push_back(
          {"validation messages", static_cast<double>(devices.log().count() - complaints)});
    }
    if (std::ranges::all_of(measures, &Measure::passes)) result.outcome = Outcome::passed;
    result.detail = join(measures, ", ", [](const Measure& each) {
      return std::format("{} {:.2g}{}", each.name, each.error,
                         each.passes() ? "" : std::format(" EXCEEDS {:.2g}", each.limit));
    });
  } catch (const std::exception& error) {
    result.detail = error.what();
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report.add(std::move(result));
}

}  // namespace app
