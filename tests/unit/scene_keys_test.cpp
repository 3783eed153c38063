// The keys of scene.toml for algorithms of several passes, and the kinds of parameters.

#include <gmock/gmock.h>

#include <cmath>
#include <format>
#include <numeric>
#include <random>

#include "data/npy.hpp"
#include "engine/editing.hpp"
#include "scenes/builtin/reference.hpp"
#include "scenes/user/examples.hpp"
#include "scenes/user/parse.hpp"
#include "support/errors.hpp"
#include "support/on_backend.hpp"
#include "support/suggestion.hpp"

namespace app::folder {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto refuses_with(const std::string& words) { return ThrowsMessage<InputError>(HasSubstr(words)); }

/// The given keys start on line 2.
std::string scene_text(const std::string& keys) {
  return "format = 1\n" + keys + R"(
[parameters.a]
type = "int"
default = 7
min = 1
max = 1000000
[parameters.b]
type = "int"
default = 2
min = 1
max = 100
[images.picture]
type = "r32f"
size = [2, 2]
[draw]
image = "picture"
[[passes]]
name = "last"
clear = "picture"
)";
}

class SceneKeys : public testing::Test {
 protected:
  Scene read(const std::string& keys) {
    folder.write("scene.toml", scene_text(keys));
    folder.write("k.kernel", "KERNEL {}");
    return to_scene(parse(folder.path(), files = {}));
  }

  Scene with_size(const std::string& size) {
    return read(std::format(R"(buffers.x = {{ type = "float", size = {} }})", size));
  }

  static Plan plan_of(const Scene& scene, const std::vector<Setting>& settings = {},
                      const State& loaded = {}) {
    Parameters parameters(scene.parameters, DeviceClass::discrete);
    for (const Setting& setting : settings) parameters.set(setting.name, setting.value);
    for (const auto& [name, array] : loaded) scene.fit(name, array, parameters);
    return scene.plan({parameters, {}, {8, 8}, loaded});
  }

  ScratchFolder folder;
  Files files;
};

TEST_F(SceneKeys, ExpressionsFollowIntegerArithmetic) {
  const std::map<std::string, std::size_t> lengths{
      {"a*a + 1", 50},         {" 2*(a - b) ", 10},   {"a - b - 1", 4},   {"a/b*b", 6},
      {"ceil(a/b)", 4},        {"ceil(a/b*b)", 7},    {"ceil(8/b)", 4},   {"ceil(a*3/4)*2", 12},
      {"10 + ceil(-a/b)", 7},  {"10 + (b - a)/b", 8}, {"min(a, b+1)", 3}, {"max(1, b/a)", 1},
      {"ceil(ceil(a/b)/3)", 2}};
  for (const auto& [text, length] : lengths)
    EXPECT_THAT(plan_of(with_size('"' + text + '"')).resources[0].shape, ElementsAre(length))
        << text;
  const Scene scene = read(R"(buffers.x = { type = "float", size = ["a+1", "b"] }
                              buffers.y = { type = "float", size = "x_count + x_width + x_depth" })");
  EXPECT_THAT(plan_of(scene, {{"a", 9}}).resources[1].shape, ElementsAre(31));
}

TEST_F(SceneKeys, BadExpressionsNameTheirLineAndCause) {
  const std::map<std::string, std::string> causes{
      {"a/(b-2)", "divides by zero with a = 7, b = 2"},
      {"b - a", "is -5 with a = 7, b = 2, but it must be from 1 to"},
      {"b/a", "is 0"},
      {"65536*65536", "is 4294967296"},
      {"4294967296*4294967296 + 1", "overflows"},
      {"99999999999999999999", "overflows"},
      {"a*1.5", "expected a whole number"},
      {"a +", "at the end"},
      {"(a", "expected ')'"},
      {"a b", "before \"b\""},
      {"", "expected a whole number, a name"},
      {"ciel(a/b)", "did you mean 'ceil'"},
      {"a*side", "unknown int parameter 'side'; choose from: a, b"},
      {std::string(100000, '('), "at most 1000 characters"}};
  for (const auto& [text, cause] : causes) {
    EXPECT_THAT([&] { plan_of(with_size('"' + text + '"')); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("scene.toml:2: "), HasSubstr(cause))));
  }
}

TEST_F(SceneKeys, ALoadedArraySolvesForTheParametersThatItDecides) {
  const auto load = [&](const std::string& size, const ArrayShape& shape,
                        const std::vector<Setting>& settings = {}) {
    return plan_of(with_size(size), settings, {{"x", Array(Scalar::f32, shape)}})
        .resources[0]
        .shape;
  };
  EXPECT_THAT(load(R"("a*a + 1")", {10001}), ElementsAre(10001));
  EXPECT_THAT(load(R"("a*a*a*a")", {81}), ElementsAre(81));
  EXPECT_THAT(load(R"("60/b")", {20}), ElementsAre(20));
  EXPECT_THAT(load(R"(["b+1", "a*b"])", {15, 4}), ElementsAre(15, 4));
  EXPECT_THAT(load(R"("a*b")", {12}, {{"a", 3}, {"b", 4}}), ElementsAre(12));
  EXPECT_THAT([&] { load(R"("a*a + 1")", {11}); },
              refuses_with("expected (a*a + 1), and no a from 1 to 1000000 gives 11"));
  EXPECT_THAT([&] { load(R"("a*b")", {12}); },
              refuses_with("make it (14,), which is (a*b) with a = 7, b = 2"));
}

TEST_F(SceneKeys, MistakesAreExplained) {
  const std::string buffers = R"(buffers.x = { type = "uint", size = 4 }
                                 buffers.v = { type = "vec4", size = 4 })"
                              "\n";
  const std::string passes =
      buffers + "[[passes]]\nname = 'p'\nclear = 'x'\n[[passes]]\nname = 'q'\n";
  const std::string group = passes + "clear = 'x'\n[[substeps]]\n";
  const std::map<std::string, std::string> causes{
      {passes + "scan = { from = 'v', to = 'x' }", "scene.toml:9: "},
      {passes + "sort = { keys = 'x', bits = 33 }", "from 1 to 32"},
      {passes + "sort = { keys = 'x' }\nthreads = 4", "a pass with 'sort' takes no 'threads'"},
      {passes + "sort = { keys = 'x' }\nwhen = 'draw'", "only draw passes may use it"},
      {passes + "reduce = { from = 'x', to = 'x', op = 'mean' }", "choose from: sum, min, max"},
      {group + "passes = ['p', 'last']\ncount = 2", "'last' does not follow 'p'"},
      {group + "passes = ['q', 'p']\ncount = 2", "'p' does not follow 'q'"},
      {group + "passes = 'p'\ncount = 0", "from 1 to 10000"},
      {group + "passes = 'q'\ncount = 2\n[[substeps]]\npasses = ['p', 'q']\ncount = 2", "another"},
      {passes + "kernel = 'k.kernel'\nthreads = 1\nrepeat = 10000\n"
                "[[substeps]]\npasses = 'q'\ncount = 10000",
       "100000000 launches a frame"},
      {"buffers.x = { type = 'float', size = 4, file = 'absent.npy' }", "scene.toml:2: "},
      {"parameters.p = { type = 'bool', default = 1 }", "true or false"},
      {"parameters.p = { choices = ['fast', 'slow'], default = 'fsat' }", "did you mean 'fast'"},
      {"parameters.p = { choices = ['x', 'x'], default = 'x' }", "listed twice"},
      {"parameters.p = { type = 'color', default = [255, 0, 0] }", "from 0 to 1"},
      {"parameters.p = { type = 'color', default = 'red' }", "such as #ff8000"}};
  for (const auto& [keys, cause] : causes)
    EXPECT_THAT([&] { plan_of(read(keys)); }, refuses_with(cause)) << keys;
}

TEST_F(SceneKeys, SlowerDevicesHaveTheirOwnDefaultsButVerifyUsesOne) {
  const Scene scene =
      read("parameters.p = { default = 9, default_software = 0, min = 0, max = 9 }");
  EXPECT_EQ(Parameters(scene.parameters, DeviceClass::integrated)["p"], 9);
  EXPECT_EQ(Parameters(scene.parameters, DeviceClass::software)["p"], 0);
  EXPECT_THAT(scene.user_info.value_or(UserSceneInfo{}).cross_check.settings,
              ElementsAre(testing::FieldsAre("p", 0)));
}

TEST_F(SceneKeys, AnOlderSceneMayUseTheNameSubstep) {
  EXPECT_EQ(read("parameters.substep = { default = 1, min = 0, max = 2 }").parameters[0].name,
            "substep");
}

TEST_F(SceneKeys, ValuesReadBackAsTheyAreSpelledAndSurviveEdits) {
  const std::string others =
      "parameters.on = { default = true }\n"
      "parameters.tint = { type = 'color', default = [0.1, 0.25, 1] }\n";
  const Scene scene = read(others + "parameters.mode = { choices = ['x', 'y z'], default = 'x' }");
  Configuration running{&scene, nullptr, {scene.parameters, DeviceClass::discrete}};
  EXPECT_EQ(running.parameters.spelled("tint"), "0.1,0.25,1");
  for (const std::string text : {"on=false", "mode=y z", "tint=0.333,0,0.5", "tint=#01a0ff"}) {
    const auto [name, value] = parse_setting(text, scene.parameters);
    running.parameters.set(name, value);
    EXPECT_EQ(name + '=' + running.parameters.spelled(name), text);
  }
  EXPECT_THAT(running.parameters.color("tint"), ElementsAre(1.0F / 255, 160.0F / 255, 1));
  for (const char* text :
       {"on=2", "mode=1", "tint=1,2,3", "tint=#12345", "tint=0,0", "tint=nan,0,0"})
    EXPECT_THROW(parse_setting(text, scene.parameters), InputError) << text;

  const Scene edited =
      read(others + "parameters.mode = { choices = ['w', 'x', 'y z'], default = 'x' }");
  const Parameters kept = with_version(running, edited).parameters;
  EXPECT_EQ(kept["mode"], 2);
  EXPECT_EQ(kept.spelled("tint"), "#01a0ff");
}

TEST(Suggestions, AreOfferedOnlyWhenClose) {
  const std::vector<std::string> choices{"threads", "draw", "x", "iteration"};
  EXPECT_EQ(close_match("thraeds", choices), "threads");
  EXPECT_EQ(close_match("Draws", choices), "draw");
  EXPECT_EQ(close_match("iterations", choices), "iteration");
  for (const char* word : {"y", "clear", "three", "gravity", ""})
    EXPECT_EQ(close_match(word, choices), std::nullopt) << word;
}

TEST(Examples, AreFoundBesideTheProgram) {
  EXPECT_EQ(example_folders().at("flock"),
            std::filesystem::canonical(TANDEM_SOURCE "/assets/scenes/flock"));
  EXPECT_EQ(examples().size(), example_folders().size());
}

using SeveralPasses = OnEachBackend;

constexpr const char* substep_keys = R"toml(
parameters.steps = { type = "int", default = 3, min = 0, max = 9 }
parameters.twice = { default = true }
parameters.mode = { choices = ["low", "high"], default = "high" }
parameters.tint = { type = "color", default = [0.1, 0.5, 1] }
buffers.x = { type = "uint", size = "a", file = "first.npy" }
buffers.counts = { type = "uint", size = 4 }
buffers.start = { type = "uint", size = "counts_count + 1" }
buffers.most = { type = "uint", size = 1 }
buffers.seen = { type = "vec4", size = 1 }
[[passes]]
name = "mix"
kernel = "mix.kernel"
threads = "2*ceil(a/2)"
repeat = "b - 1"
swap = "x"
arguments = ["a", "substep", "substep_count"]
[[passes]]
name = "count"
kernel = "count.kernel"
threads = "x"
clear = ["counts"]
read = "x"
write = "seen"
update = "counts"
arguments = ["a", "twice", "tint", "mode"]
[[passes]]
name = "offsets"
scan = { from = "counts", to = "start" }
[[passes]]
name = "order"
sort = { keys = "x", bits = 10 }
[[passes]]
name = "largest"
reduce = { from = "x", to = "most", op = "max" }
)toml";

TEST_P(SeveralPasses, SubstepsSwapClearAndRunAlgorithms) {
  folder.write("mix.kernel", R"(KERNEL { int i = int(global_index().x);
    if (i < a) next_x[i] = (3u * x[(i + 1) % a] + uint(i + substep * substep_count)) % 1000u; })");
  folder.write("count.kernel", R"(KERNEL { int i = int(global_index().x);
    if (i < a) atomic_add(counts[x[i] % 4u], twice ? 2u : 1u);
    if (i == 0) seen[0] = vec4(tint.x, tint.y, tint.z, mode == mode_high ? 5.0f : 6.0f); })");
  Array first(Scalar::u32, {301});
  std::mt19937 random(1);
  std::ranges::generate(first.as<unsigned>(), [&] { return random() % 1000; });
  write_npy(folder / "first.npy", first);

  for (const bool sorts_in_substeps : {false, true}) {
    folder.write(
        "scene.toml",
        scene_text(std::format("{}[[substeps]]\ncount = 'steps + 0'\npasses = ['mix', 'count'{}]",
                               substep_keys, sorts_in_substeps ? ", 'offsets', 'order'" : "")));
    const Scene scene = open(folder.path());
    Simulation simulation = start(scene);
    std::vector<double> x = to_doubles(first);
    for (const auto [steps, repeats] : {std::pair{3, 1}, {2, 1}, {1, 2}, {3, 3}}) {
      Configuration next = simulation.configuration();
      next.parameters.set("steps", steps);
      next.parameters.set("b", repeats + 1);
      simulation.reconfigure(next);
      simulation.step();
      for (int substep = 0; substep < steps; ++substep) {
        for (int repeat = 0; repeat < repeats; ++repeat) {
          std::ranges::rotate(x, x.begin() + 1);
          for (int i = 0; double& each : x)
            each = std::fmod(3 * each + i++ + substep * steps, 1000);
        }
        if (sorts_in_substeps || substep + 1 == steps) std::ranges::sort(x);
      }
      std::vector<double> offsets(5);
      for (const double each : x) offsets[1 + static_cast<std::size_t>(each) % 4] += 2;
      std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
      ASSERT_EQ(to_doubles(simulation.read("x")), x) << steps << " x " << repeats;
      EXPECT_EQ(to_doubles(simulation.read("start")), offsets);
      EXPECT_EQ(simulation.read("most").at(0), x.back());
    }
    EXPECT_EQ(simulation.builds(), 1);
    EXPECT_THAT(to_doubles(simulation.read("seen")), ElementsAre(0.1F, 0.5, 1, 5));

    Configuration invalid = simulation.configuration();
    invalid.parameters.set("steps", 0);
    EXPECT_THAT([&] { simulation.reconfigure(invalid); }, refuses_with("is 0 with steps = 0"));
    simulation.step();
  }
}

TEST_P(SeveralPasses, ADefaultFileIsKeptOverriddenAndFollowed) {
  const auto numbers = [](std::size_t length, float value) {
    Array array(Scalar::f32, {length});
    std::ranges::fill(array.as<float>(), value);
    return array;
  };
  write_npy(folder / "x.npy", numbers(5, 1));
  folder.write("scene.toml",
               scene_text(R"(buffers.x = { type = "float", size = "a", file = "x.npy" }
    [[passes]]
    name = "erase"
    clear = "x")"));
  Files files;
  const Scene scene = open_scene(folder.path(), files);
  Simulation simulation = start(scene);
  simulation.step();
  EXPECT_EQ(simulation.read("x"), numbers(5, 0));
  simulation.restart();
  EXPECT_EQ(simulation.read("x"), numbers(5, 1));
  EXPECT_EQ(start(scene, {}, {{"x", numbers(9, 2)}}).read("x"), numbers(9, 2));
  EXPECT_THAT([&] { start(scene, {{"a", 6}}); }, refuses_with("x.npy', has shape (5,)"));

  simulation.step();
  const Scene same = open(folder.path());
  simulation.reconfigure(with_version(simulation.configuration(), same));
  EXPECT_EQ(simulation.read("x"), numbers(5, 0));

  EXPECT_EQ(files.reread(), files);
  const auto written = std::filesystem::last_write_time(folder / "x.npy");
  write_npy(folder / "x.npy", numbers(5, 3));
  std::filesystem::last_write_time(folder / "x.npy", written + std::chrono::seconds(1));
  EXPECT_NE(files.reread(), files);
  const Scene changed = open(folder.path());
  simulation.reconfigure(with_version(simulation.configuration(), changed));
  EXPECT_EQ(simulation.read("x"), numbers(5, 3));
}

INSTANTIATE_TEST_SUITE_P(On, SeveralPasses, testing::ValuesIn(all_backends()), backend_name);

}  // namespace
}  // namespace app::folder
