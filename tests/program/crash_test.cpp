// What the next window resumes after one has crashed, was killed or lost its device.

#include <csignal>

#include "program/window.hpp"
#include "ui/session/resume.hpp"

namespace app {
namespace {

using testing::HasSubstr;
using testing::Not;

class Crash : public Window {
 protected:
  void SetUp() override { ASSERT_NO_FATAL_FAILURE(start_display()); }

  [[nodiscard]] ui::Settings stored() const {
    return ui::SettingsFile(folder / "tandem/settings.json").settings();
  }

  /// Opens the window, and waits until its backend is remembered.
  void open_on_vulkan(Words arguments, const std::string& name) {
    arguments.insert(arguments.end(), {"--backend", "vk-glsl", "--size", "200x200"});
    ASSERT_NO_FATAL_FAILURE(open(arguments, name + " on vk-glsl"));
    ASSERT_TRUE(eventually([&] { return stored().backend == "vk-glsl"; }));
  }

  void end_by(int signal) {
    const std::string id = xdotool({"getwindowpid", window});
    ASSERT_EQ(kill(std::stoi(id), signal), 0);
    EXPECT_NE(program->wait().code, 0);
  }
};

TEST_F(Crash, TheNextWindowSaysWhatItDidNotResume) {
  for (const int signal : {SIGKILL, SIGSEGV}) {
    ASSERT_NO_FATAL_FAILURE(open_on_vulkan({"--scene", "waves", "--set", "size=32"}, "waves"));
    ASSERT_NO_FATAL_FAILURE(end_by(signal));
    ASSERT_NO_FATAL_FAILURE(open({}, "galaxy on gl-(cuda|glsl)"));
    EXPECT_THAT(program->err(),
                HasSubstr("tandem --scene waves --backend vk-glsl --set size=32\n"));
    quit();
  }
  ASSERT_NO_FATAL_FAILURE(open({}, "galaxy on gl-(cuda|glsl)"));
  EXPECT_THAT(program->err(), Not(HasSubstr("not resumed")));
  EXPECT_EQ(stored().not_resumed.scene, "waves");
}

TEST_F(Crash, ARequestToEndIsNoCrashAndNorIsARefusedOption) {
  ASSERT_NO_FATAL_FAILURE(open_on_vulkan({"--scene", "waves", "--set", "size=32"}, "waves"));
  ASSERT_NO_FATAL_FAILURE(end_by(SIGTERM));
  EXPECT_EQ(Process(tandem_command({"--size", "0x0"}), folder.path(), environment).wait().code, 2);
  open({}, "waves on vk-glsl");
}

TEST_F(Crash, AnOpenWindowIsNoCrash) {
  ASSERT_NO_FATAL_FAILURE(open_on_vulkan({"--scene", "waves", "--set", "size=32"}, "waves"));
  const std::unique_ptr<Process> first = std::move(program);
  ASSERT_NO_FATAL_FAILURE(open({"--backend", "gl-glsl"}, "waves on gl-glsl"));
  EXPECT_THAT(program->err(), Not(HasSubstr("not resumed")));
}

TEST_F(Crash, AUsersSceneThatLostTheDeviceIsNotOpenedAgain) {
  ASSERT_EQ(Process(tandem_command({"new", "pond"}), folder.path()).wait().code, 0);
  std::filesystem::create_symlink(FAILING_VULKAN, folder / "failing_vulkan.so");
  environment.insert(environment.end(),
                     {"LD_PRELOAD=./failing_vulkan.so", "ASAN_OPTIONS=verify_asan_link_order=0"});
  ASSERT_NO_FATAL_FAILURE(open_on_vulkan({"--scene", "./pond", "--set", "speed=3"}, "pond"));
  folder.write("device-lost", "");
  ASSERT_NO_FATAL_FAILURE(wait_for_title("galaxy on gl-(cuda|glsl)"));
  EXPECT_THAT(program->err(), HasSubstr("/pond' --backend vk-glsl --set speed=3\n"));
  const Array first = screenshot();
  EXPECT_EQ(screenshot(), first) << "it should be paused";
}

class Resuming : public testing::Test {
 protected:
  /// A window that remembers `settings`, and goes without ending in order.
  void crash(const ui::Settings& settings, const ui::Workload& running) const {
    ui::SettingsFile file(path);
    file.store(settings);
    file.mark_running(running);
  }

  [[nodiscard]] ui::Session start(bool scene_is_typed = false) const {
    ui::SettingsFile file(path);
    return ui::first_session(file, scene_is_typed);
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "settings.json";
};

TEST_F(Resuming, KeepsAllThatWasStored) {
  const ui::Geometry place{10, 20, 900, 600, true};
  const ui::Workload running{
      "/it's mine", "vk-cuda", "Split", {{"size", 4096.0}}, {{"a", "/a b.npy"}, {"b", ""}}};
  crash({running.scene, "vk-cuda", "Split", false, place}, running);
  const ui::Session session = start();
  EXPECT_EQ(session.settings, (ui::Settings{"galaxy", "", "", false, place, running}));
  EXPECT_THAT(session.notice,
              HasSubstr(R"(tandem --scene '/it'\''s mine' --backend vk-cuda --set size=4096 )"
                        R"(--load 'a=/a b.npy' --load b=FILE)"));
  EXPECT_EQ(start().settings, session.settings);
  EXPECT_EQ(start().notice, "");
}

TEST_F(Resuming, OpensTheDefaultSceneOnlyIfThatIsAnotherWorkload) {
  crash({}, {.scene = "galaxy", .parameters = {{"bodies", 4194304.0}}});
  EXPECT_EQ(start().settings.scene, "galaxy");
  crash({}, {"galaxy"});
  EXPECT_EQ(start().settings.scene, "waves");
}

TEST_F(Resuming, IgnoresACrashInAnotherScene) {
  const ui::Settings settings{"fluid", "vk-glsl", "Passes"};
  crash(settings, {"lens"});
  EXPECT_EQ(start().settings, settings);
}

TEST_F(Resuming, ATypedSceneDoesNotBringTheCrashBackLater) {
  crash({"fluid"}, {"fluid"});
  EXPECT_EQ(start(true).notice, "");
  EXPECT_EQ(start().settings.scene, "galaxy");
}

TEST_F(Resuming, ADamagedMarkerCountsAgainstTheRememberedScene) {
  crash({"fluid"}, {"lens"});
  folder.write("running/torn", R"({"scene": "fl)");
  EXPECT_EQ(start().settings.scene, "galaxy");
  EXPECT_TRUE(is_empty(folder / "running"));
}

TEST_F(Resuming, AWindowThatEndsInOrderDoesNotHideAnothersCrash) {
  ui::SettingsFile open(path);
  open.mark_running({"fluid"});
  crash({"fluid"}, {"fluid"});
  open.mark_ended();
  EXPECT_EQ(start().settings.not_resumed.scene, "fluid");
}

}  // namespace
}  // namespace app
