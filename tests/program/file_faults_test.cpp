// Interruptions, full disks, damaged caches and absurd values, as the user meets them.

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <list>
#include <map>

#include "data/png.hpp"
#include "program/process.hpp"
#include "program/window.hpp"
#include "support/files.hpp"
#include "support/require_cuda.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::map<fs::path, std::string> contents(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    files[entry.path().lexically_relative(folder)] = entry.is_directory() ? "" : read_file(entry);
  return files;
}

class FileFaults : public testing::Test {
 protected:
  Finished run(const Words& arguments, const Words& environment = {}) {
    return Process(tandem_command(arguments), folder.path(), environment).wait();
  }

  /// A command in which `script` starts the program as "$@".
  static Words in_shell(const std::string& script, const Words& arguments) {
    return Words{"bash", "-c", script, "bash"} + tandem_command(arguments);
  }

  /// Writes fail past `kibibytes` in each file, as they do on a full disk. Pipes have no such
  /// limit.
  void expect_nothing_written(int kibibytes, const Words& arguments, const std::string& named) {
    const auto before = contents(folder.path());
    const std::string script =
        std::format(R"(set -o pipefail; (ulimit -f {}; exec "$@") 2>&1 | cat)", kibibytes);
    const Finished result = Process(in_shell(script, arguments), folder.path()).wait();
    EXPECT_EQ(result.code, 1) << result.out;
    EXPECT_THAT(result.out, HasSubstr(named + "': File too large"));
    EXPECT_EQ(contents(folder.path()), before);
  }

  void expect_refusal(const Words& arguments, const std::string& named) {
    const Finished result = run(arguments, {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"});
    EXPECT_EQ(result.code, 2) << testing::PrintToString(arguments) << result.err;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(named));
  }

  ScratchFolder folder;
  const Words waves{"render", "--scene", "waves", "--set", "size=32", "--size", "96x96"};
};

TEST_F(FileFaults, AnInterruptedFilmHasOnlyWholeFrames) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const ScratchFolder frames;
    Process film(in_shell(R"(echo $$; exec env --default-signal "$@")",
                          waves + Words{"--steps", "100000000", "--output", "%d.png"}),
                 frames.path());
    ASSERT_TRUE(eventually([&] { return exists(frames / "5.png"); })) << film.err();
    kill(std::stoi(film.out()), signal);
    EXPECT_EQ(film.wait().code, 128 + signal);
    for (const auto& entry : fs::directory_iterator(frames.path())) {
      EXPECT_EQ(entry.path().extension(), ".png");
      EXPECT_EQ(read_png(entry).shape, (ArrayShape{96, 96, 4}));
    }
  }
}

TEST_F(FileFaults, AFullDiskLeavesEarlierResultsAsTheyWere) {
  for (const char* name : {"a.png", "a.npy", "a.xml"}) folder.write(name, "earlier");
  const Words render = waves + Words{"--backend", "gl-glsl", "--steps", "1"};
  expect_nothing_written(1, render + Words{"--output", "a.png"}, "a.png");
  expect_nothing_written(1, render + Words{"--dump", "vertices=a.npy"}, "a.npy");
  expect_nothing_written(1, render + Words{"--dump", "vertices=new.npy"}, "new.npy");
  expect_nothing_written(
      0, {"verify", "--scene", "threads", "--backend", "gl-glsl", "--junit", "a.xml"}, "a.xml");
}

TEST_F(FileFaults, AFullDiskLeavesNoPartOfANewScene) {
  expect_nothing_written(1, {"new", "scenes/pond/"}, "");
}

TEST_F(FileFaults, ResultsThatStdoutDoesNotTakeAreAFailure) {
  for (const char* script :
       {R"(exec "$@" >/dev/full)", R"(trap '' PIPE; exec > >(:); wait $!; exec "$@")"}) {
    for (const Words& arguments : {Words{"--version"}, Words{"list", "--json"},
                                   Words{"threads", "--grid", "8", "--block", "64"}}) {
      const Finished result = Process(in_shell(script, arguments), folder.path()).wait();
      EXPECT_EQ(result.code, 1) << script << ' ' << arguments[0];
      EXPECT_THAT(result.err, HasSubstr("cannot write all results to stdout"));
    }
  }
}

TEST_F(FileFaults, UnwritableOutputsAreRefusedBeforeTheRun) {
  folder.write("file", "");
  fs::create_directory(folder / "folder.png");
  const Words endless = waves + Words{"--steps", "1000000000000"};
  expect_refusal(endless + Words{"--output", "file/a.png"}, "Not a directory");
  expect_refusal(endless + Words{"--output", "folder.png"}, "is a directory");
  expect_refusal(endless + Words{"--output", std::string(300, 'a') + ".png"}, "too long");
  expect_refusal(endless + Words{"--dump", "vertices=absent/a.npy"}, "No such file");
  expect_refusal({"verify", "--junit", "absent/a.xml"}, "absent/a.xml");
  expect_refusal({"new", "file/pond"}, "cannot create 'file'");
}

TEST_F(FileFaults, ProtectedFilesAndFoldersAreRefusedBeforeTheRun) {
  if (geteuid() == 0) SKIP_INAPPLICABLE() << "root may write anywhere";
  const Words endless = waves + Words{"--steps", "1000000000000", "--output"};
  fs::permissions(folder.write("locked.png", ""), fs::perms::owner_read);
  expect_refusal(endless + Words{"locked.png"}, "Permission denied");
  folder.write("open.png", "");
  fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::remove);
  expect_refusal(endless + Words{"open.png"}, "Permission denied");
  fs::permissions(folder.path(), fs::perms::owner_all);
}

TEST_F(FileFaults, InstancesShareAnEmptyOrDamagedCache) {
  const ScratchFolder cache;
  const auto render_side_by_side = [&] {
    std::list<Process> instances;
    for (const char* name : {"a.png", "b.png", "c.png"}) {
      instances.emplace_back(
          tandem_command(waves + Words{"--backend", "vk-glsl", "--steps", "2", "--output", name}),
          folder.path(), Words{"XDG_CACHE_HOME=" + cache.path().string()});
    }
    for (Process& instance : instances) EXPECT_EQ(instance.wait().code, 0) << instance.err();
    return contents(folder.path());
  };
  const auto pictures = render_side_by_side();
  EXPECT_EQ(pictures.at("a.png"), pictures.at("c.png"));
  const auto entries = contents(cache / "tandem");
  ASSERT_GE(entries.size(), 3U);

  for (int kind = 0; auto [name, bytes] : entries) {
    bytes[bytes.size() / 2] ^= 1;
    const std::array lengths{bytes.size(), bytes.size() / 2, std::size_t{0}};
    cache.write("tandem" / name, bytes.substr(0, lengths.at(kind++ % 3)));
  }
  EXPECT_EQ(render_side_by_side(), pictures);
  EXPECT_EQ(contents(cache / "tandem"), entries);
}

TEST_F(FileFaults, AbsurdOptionsNameTheLimitOnEveryCommand) {
  for (const Words& command :
       {Words{}, Words{"render", "--steps", "1"}, Words{"bench", "--scene", "galaxy"}}) {
    for (const char* size : {"0x0", "99999999999x1", "5"})
      expect_refusal(command + Words{"--size", size}, "from 1 to 32768");
    for (const char* setting : {"bodies=1e12", "bodies=-1", "bodies=2.5"})
      expect_refusal(command + Words{"--set", setting}, "whole number from 1 to 67108864");
    for (const char* setting : {"dt=nan", "dt=1e999"})
      expect_refusal(command + Words{"--set", setting}, "from 0 to 1");
  }
  expect_refusal({"threads", "--grid", "1e12", "--block", "1"}, "from 1 to 4294967295");
  expect_refusal({"threads", "--grid", "1", "--block", "65536,65536"}, "past the limit of");
  expect_refusal({"threads", "--grid", "65535,65535,65535", "--block", "64"}, "past the limit of");
  expect_refusal({"bench", "--baseline", "/dev/zero"}, "it is a device");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(FileFaults, AbsurdValuesInASceneNameTheLimit) {
  ASSERT_EQ(run({"new", "pond"}).code, 0);
  const std::string original = read_file(folder / "pond/scene.toml");
  const auto refuse = [&](const std::string& from, const std::string& to, const char* limit) {
    folder.write("pond/scene.toml",
                 std::string(original).replace(original.find(from), from.size(), to));
    expect_refusal({"render", "--scene", "pond", "--steps", "1"}, limit);
  };
  refuse(R"(size = "viewport")", "size = [1e12, 4]", "from 1 to 2147483647");
  refuse(R"(size = "viewport")", "size = [100000, 100000]", "the limit is 2147483647");
  refuse(R"(size = "viewport")", "size = [1000000, 2]", "the largest image");
  refuse(R"(repeat = "speed")", "repeat = 1000000", "from 1 to 10000");
  refuse(R"(repeat = "speed")", "block = [1024, 1024]", "at most 1024 threads");
  refuse("default = 0.004", "default = nan", "not nan");
  refuse("format = 1", "format = 1\ntime_step = 1e300", "from -1000000 to 1000000");
  refuse("steps = 30", "steps = 2000000000", "from 0 to 1000000");
}

}  // namespace
}  // namespace app
