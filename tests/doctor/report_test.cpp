#include "tools/doctor/report.hpp"

#include <gmock/gmock.h>

#include "doctor/machines.hpp"
#include "tools/doctor/json.hpp"

namespace app::doctor {
namespace {

using namespace tandem::diagnosis;
using testing::HasSubstr;

Results results_of(const Facts& facts) {
  Results results{.facts = facts, .findings = diagnose(facts)};
  for (const Attempt& attempt : facts.attempts) results.trials.push_back({attempt, "it"});
  return results;
}

TEST(Report, GroupsEachApisDevicesByCard) {
  const Results results = results_of(healthy_machine());
  const Json devices = Json::parse(results_json(results))["devices"];
  ASSERT_EQ(devices.size(), 2U);
  EXPECT_EQ(
      devices[0]["places"],
      Json::parse(R"({"cuda": [0], "driver": [0], "egl": [0], "vulkan": [1], "window": [0]})"));
  EXPECT_EQ(devices[1]["places"], Json::parse(R"({"egl": [1], "vulkan": [0]})"));
  const std::string text = report_text(make_report(results));
  for (const char* words :
       {"All 3 backends work", "capability 8.9, default compute mode, MIG off, TCC off", "580.95",
        "13.0, compatible"})
    EXPECT_THAT(text, HasSubstr(words));
}

TEST(Report, OffersTheCopyBackendOnlyIfItWorks) {
  Facts facts = healthy_machine();
  facts.window = on_intel;
  EXPECT_THAT(report_text(make_report(results_of(facts))), HasSubstr("--backend gl-cuda-copy"));
  facts.attempts.back().outcome = Outcome::failed;
  EXPECT_THAT(report_text(make_report(results_of(facts))), testing::Not(HasSubstr("--backend")));
}

TEST(ProbeRunner, TriesAgainAloneOnlyWhatMayHaveFailedFromContention) {
  const Attempt refused{"a", {Ability::cuda}, Outcome::failed, "no", cudaErrorDevicesUnavailable};
  const Attempt broken{"b", {Ability::cuda}, Outcome::failed, "no", cudaErrorUnknown};
  const Attempt winner{"c", {Ability::cuda}};
  const Attempt bystander{"d", {Ability::gl}};
  EXPECT_TRUE(failed_from_contention(refused, {refused, winner}));
  EXPECT_FALSE(failed_from_contention(refused, {refused, bystander}));
  EXPECT_FALSE(failed_from_contention(broken, {broken, winner}));
}

}  // namespace
}  // namespace app::doctor
