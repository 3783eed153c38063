#include "support/files.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

/// From now on, O_TMPFILE fails in this process as it does on NFS or FAT.
void refuse_nameless_files() {
  std::array<sock_filter, 6> steps{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{steps.size(), steps.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

class WriteFile : public testing::Test {
 protected:
  [[nodiscard]] auto entries() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  void write_and_raise(int signal) const {
    write_file(path, [&](std::ostream& file) {
      file << "new " << std::flush;
      std::cerr << entries() << " names\n";
      std::raise(signal);
      file << "text";
    });
  }

  void expect_only(const std::string& text) const {
    EXPECT_EQ(entries(), 1);
    EXPECT_EQ(read_file(path), text);
  }

  ScratchFolder folder;
  const fs::path path = folder.write("result", "old");
};

TEST_F(WriteFile, AKilledWriterLeavesNothing) {
  EXPECT_EXIT(write_and_raise(SIGKILL), testing::KilledBySignal(SIGKILL), "1 names");
  expect_only("old");
}

TEST_F(WriteFile, AnInterruptedWriterLeavesNothingWhereDraftsNeedNames) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT((refuse_nameless_files(), std::signal(signal, SIG_DFL), write_and_raise(signal)),
                testing::KilledBySignal(signal), "2 names");
    expect_only("old");
  }
}

TEST_F(WriteFile, ASignalThatIsIgnoredStaysIgnored) {
  EXPECT_EXIT((refuse_nameless_files(), std::signal(SIGHUP, SIG_IGN), write_and_raise(SIGHUP),
               std::_Exit(0)),
              testing::ExitedWithCode(0), "2 names");
  expect_only("new text");
}

TEST_F(WriteFile, AReplacedFileKeepsItsPermissionsAndItsLinks) {
  constexpr auto unusual = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(path, unusual);
  fs::create_symlink("result", folder / "link");
  write_file(folder / "link", [](std::ostream& file) { file << "new"; });
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), unusual);
}

TEST_F(WriteFile, ANewFileHasTheUsualPermissionsAndMayHaveTheLongestName) {
  const fs::path longest = folder / std::string(255, 'a');
  write_file(longest, [](std::ostream& file) { file << "new"; });
  EXPECT_EQ(fs::status(longest).permissions(), fs::status(path).permissions());
}

/// Exits with 0 if only the descriptor that was open at the start can be named.
[[noreturn]] void name_descriptors(const std::filesystem::path& file) {
  const Descriptor inherited(open(file.c_str(), O_RDWR));
  reserve_standard_descriptors();
  const Descriptor later(open(file.c_str(), O_RDWR));
  const auto write = [](std::ostream& stream) { stream << "new"; };
  EXPECT_THROW(require_writable(later.path()), InputError);
  EXPECT_THROW(write_file(later.path(), write), std::runtime_error);
  EXPECT_THROW(read_file(later.path()), InputError);
  EXPECT_EQ(read_file(inherited.path()), "old");
  require_writable(inherited.path());
  write_file(inherited.path(), write);
  std::_Exit(testing::Test::HasFailure() ? 1 : 0);
}

TEST(DescriptorDeathTest, OnlyInheritedDescriptorsCanBeNamed) {
  const ScratchFolder folder;
  EXPECT_EXIT(name_descriptors(folder.write("file", "old")), testing::ExitedWithCode(0), "");
  EXPECT_EQ(read_file(folder / "file"), "new");
}

}  // namespace
}  // namespace app
