#include <gmock/gmock.h>

#include "scenes/builtin/scenes.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

const std::vector<Parameter> table{
    {.name = "size",
     .values = Values::power_of_two,
     .effect = Effect::restart,
     .initial = 512,
     .min = 64,
     .max = 4096,
     .initial_software = 128},
    {.name = "count", .values = Values::integer, .effect = Effect::replan, .max = 1e6},
    {.name = "dt", .initial = 0.5}};

TEST(Parameters, ParseNumbersInAnyNotation) {
  EXPECT_EQ(parse_setting("count=1e5", table).value, 100000);
  EXPECT_EQ(parse_setting("dt=.25", table).value, 0.25);
  EXPECT_EQ(parse_setting("size=4096", table).value, 4096);
}

TEST(Parameters, RefuseWhatTheTableForbids) {
  for (const char* text : {"dt", "dt=", "dt=0,5", "dt=inf", "dt=nan", "dt=-0.1", "count=1.5",
                           "size=100", "size=32", "=1"}) {
    EXPECT_THROW(parse_setting(text, table), InputError) << text;
  }
}

TEST(Parameters, DefaultsSuitTheDevice) {
  EXPECT_EQ(Parameters(table, DeviceClass::software)["size"], 128);
  EXPECT_EQ(Parameters(table, DeviceClass::integrated)["size"], 512);
}

TEST(Parameters, AChangeCostsItsCostliestEffect) {
  const Parameters before(table, DeviceClass::discrete);
  Parameters after = before;
  after.set("dt", 1);
  EXPECT_EQ(after.effect_of_change_from(before), Effect::live);
  after.set("count", 1);
  EXPECT_EQ(after.effect_of_change_from(before), Effect::replan);
  after.set("size", 64);
  EXPECT_EQ(after.effect_of_change_from(before), Effect::restart);
}

TEST(Parameters, EveryDefaultAndPresetIsValid) {
  for (const Scene& scene : built_in_scenes()) {
    for (const DeviceClass device :
         {DeviceClass::software, DeviceClass::integrated, DeviceClass::discrete}) {
      Parameters values(scene.parameters, device);
      for (const Parameter& parameter : scene.parameters)
        EXPECT_NO_THROW(parameter.require_valid(values[parameter.name]));
      for (const Preset& preset : scene.presets) {
        for (const Setting& setting : preset.settings)
          EXPECT_NO_THROW(values.set(setting.name, setting.value));
      }
    }
  }
}

}  // namespace
}  // namespace app
