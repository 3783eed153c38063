#include "program/window.hpp"

namespace app {
namespace {

/// The starter, under the name that the fixture looks for in titles and screenshots.
class LiveEditing : public Window {
 protected:
  void open_starter(const std::string& backend) {
    quit();
    ASSERT_EQ(Process(tandem_command({"new", "galaxy"}), folder.path()).wait().code, 0);
    open({"--scene", "./galaxy", "--backend", backend, "--size", "400x480"},
         "galaxy on " + backend);
  }

  /// Saves by rename, and waits for the program to answer with `message`.
  void edit(const std::string& from, const std::string& to, const std::string& message) {
    const std::size_t seen = program->err().size();
    std::string text = read_file(folder / "galaxy/shade.kernel");
    rename(folder.write("saving", text.replace(text.find(from), from.size(), to)),
           folder / "galaxy/shade.kernel");
    EXPECT_TRUE(eventually([&] { return program->err().find(message, seen) != std::string::npos; }))
        << program->err();
  }
};

TEST_F(LiveEditing, APausedWindowFollowsSavesAndKeepsItsState) {
  ASSERT_NO_FATAL_FAILURE(open_starter("gl-glsl"));
  pause();
  for (const std::string backend : {"gl-glsl", "vk-glsl"}) {
    ASSERT_NO_FATAL_FAILURE(switch_to(backend));
    const Array blue = screenshot();
    edit("vec3(0.03f", "vec3(0.93f", "updated galaxy");
    const Array red = screenshot();
    EXPECT_GT(red.at(0), blue.at(0));
    EXPECT_TRUE(eventually([&] { return on_screen(red); }));

    edit("vec3(0.93f", "vec3(misspelt", "shade.kernel:4:");
    EXPECT_EQ(screenshot(), red);
    EXPECT_TRUE(eventually([&] { return !on_screen(red); })) << "the error should cover it";

    edit("vec3(misspelt", "vec3(0.03f", "updated galaxy");
    EXPECT_EQ(screenshot(), blue);
  }
}

}  // namespace
}  // namespace app
