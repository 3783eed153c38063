// Includes, names and limits in users' scenes, as both compilers see them. Nothing needs a GPU.

#include <gmock/gmock.h>

#include <format>

#include "scenes/user/open.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace app::folder {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class UserSource : public testing::Test {
 protected:
  /// Why the scene does not open or lacks a language, or empty. The parameter is on line 2.
  std::string failure_of(const std::string& kernel, const std::string& parameter = "gain",
                         int passes = 1) {
    std::string text = std::format(R"(format = 1
parameters.{} = {{ default = 1, min = 0, max = 1 }}
buffers.got = {{ type = "float", size = 4 }}
images.picture = {{ type = "rgba8", size = [4, 4] }}
draw.image = "picture"
)",
                                   parameter);
    for (int pass = 0; pass < passes; ++pass) {
      text += std::format(
          "[[passes]]\nname = 'work{}'\nkernel = 'work.kernel'\nthreads = 1\nupdate = 'got'\n"
          "arguments = '{}'\n",
          pass, parameter);
    }
    folder.write("scene.toml", text);
    folder.write("work.kernel", kernel);
    try {
      Files files;
      const Scene scene = open_scene(folder.path(), files);
      return scene.broken_language() != nullptr ? scene.broken_language()->reason : "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  /// GLSL's compiler and CUDA's both name the line.
  static auto names_line(const std::string& file, int line) {
    return AllOf(HasSubstr(std::format("{}:{}:", file, line)),
                 HasSubstr(std::format("{}({})", file, line)));
  }

  ScratchFolder folder;
  const std::string one = "FUNCTION float one() { return 1.0f; }\n";
  const std::string uses_one = "KERNEL { got[0] = one(); }\n";
};

TEST_F(UserSource, PragmaOnceAndBuiltInFilesCanBeIncludedTwice) {
  folder.write("one.kernel", "#pragma once\n#include \"kernels/random.kernel\"\n" + one);
  const std::string both = "#include \"kernels/random.kernel\"\n # include \"./one.kernel\" // x\n";
  EXPECT_EQ(failure_of(both + both + uses_one), "");
  EXPECT_EQ(failure_of("#ifdef __CUDACC__\n" + both + "#endif\n" + both + uses_one), "");
}

TEST_F(UserSource, AFileWithoutAGuardOrWithAnUndefinedOneIsIncludedEachTime) {
  folder.write("plain.kernel", "FUNCTION float NAME() { return 1.0f; }");
  folder.write("guarded.kernel", "#ifndef G\n#define G\n#include \"plain.kernel\"\n#endif\n");
  EXPECT_EQ(failure_of("#define NAME other\n#include \"guarded.kernel\"\n#undef G\n#undef NAME\n"
                       "#define NAME one\n#include \"guarded.kernel\"\n" +
                       uses_one),
            "");
}

TEST_F(UserSource, GuardedFilesMayIncludeEachOther) {
  folder.write("a.kernel", "#ifndef A\n#define A\n#include \"b.kernel\"\n#endif\n");
  folder.write("b.kernel", "#pragma once\n#include \"a.kernel\"\n" + one);
  EXPECT_EQ(failure_of("#include \"a.kernel\"\n" + uses_one), "");
}

TEST_F(UserSource, AMissingFileFailsOnlyWhereACompilerReachesIt) {
  const std::string missing = "#include \"absent.kernel\"\n";
  EXPECT_EQ(failure_of("/*\n" + missing + "*/\n// \\\n" + missing + "#if 0\n" + missing +
                       "#endif\n#ifdef NEVER\n" + missing + "#endif\n" + one + uses_one),
            "");
  EXPECT_THAT(failure_of("#ifndef NEVER\n" + missing + "#endif\n" + one + uses_one),
              AllOf(names_line("work.kernel", 2), HasSubstr("absent.kernel")));
}

TEST_F(UserSource, LinesAreRightAfterASkippedInclude) {
  folder.write("long.kernel", std::string(20, '\n'));
  for (const std::string condition : {"#if 0", "#ifdef NEVER"}) {
    const std::string skipped = condition + "\n#include \"long.kernel\"\n";
    EXPECT_THAT(failure_of(skipped + "#endif\n" + uses_one), names_line("work.kernel", 4));
    EXPECT_THAT(failure_of(skipped + "#else\n" + uses_one + "#endif"),
                names_line("work.kernel", 4));
  }
}

TEST_F(UserSource, WhatIsLeftOpenIsRefusedAtItsLine) {
  EXPECT_THAT(failure_of("\n/* open\n"), HasSubstr("work.kernel:2: this comment"));
  EXPECT_THAT(failure_of("\n#ifdef A\n"), HasSubstr("work.kernel:2: this #if"));
  EXPECT_THAT(failure_of("\n#endif\n"), HasSubstr("work.kernel:2: this #endif"));
}

TEST_F(UserSource, HeadersThatEachIncludeTheNextTwiceRunIfGuardedAndAreRefusedIfNot) {
  const auto with_headers = [&](const std::string& opening, const std::string& closing) {
    for (int i = 0; i < 31; ++i) {
      const std::string next = std::format("#include \"{}.kernel\"\n", i + 1);
      folder.write(std::format("{}.kernel", i), std::vformat(opening, std::make_format_args(i))
                                                    .append(next)
                                                    .append(next)
                                                    .append(closing));
    }
    folder.write("31.kernel", "#pragma once\n" + one);
    return failure_of("#include \"0.kernel\"\n" + uses_one);
  };
  EXPECT_EQ(with_headers("#ifndef H{0}\n#define H{0}\n", "#endif\n"), "");
  EXPECT_EQ(with_headers("// x\n#if !defined(H{0})\n#define H{0} 1\n", "#endif // x\n"), "");
  EXPECT_EQ(with_headers("#pragma once\n", ""), "");
  EXPECT_THAT(with_headers("", ""), HasSubstr("limit of 16.0 MiB"));
}

TEST_F(UserSource, TooDeepAChainAndTooManyPassesNameTheLimit) {
  for (int i = 0; i < 1001; ++i)
    folder.write(std::format("{}.kernel", i), std::format("#include \"{}.kernel\"\n", i + 1));
  EXPECT_THAT(failure_of("#include \"0.kernel\"\n"), HasSubstr("nested past the limit of 1000"));
  EXPECT_THAT(failure_of("KERNEL {}", "gain", 2000), HasSubstr("the limit is 1000"));
}

TEST_F(UserSource, ANameWorksOrIsRefusedWhereItIsDeclared) {
  const auto with_name = [&](const std::string& name, const std::string& more = "") {
    return failure_of(std::format("KERNEL {{ got[0] = {}; {} }}", name, more), name);
  };
  const auto refused = [](const std::string& name) {
    return AllOf(HasSubstr("scene.toml:2: "), HasSubstr("'" + name + "'"),
                 Not(HasSubstr("entry.")));
  };
  for (const char* name : {"char", "and", "mat3", "coherent"})
    EXPECT_THAT(with_name(name), refused(name));
  EXPECT_THAT(with_name("char", "misspelt;"), refused("char"));
  EXPECT_THAT(with_name("floor", "got[1] = floor(got[2]);"), refused("floor"));
  for (const char* name : {"length", "step", "x"}) EXPECT_EQ(with_name(name), "");
  EXPECT_THAT(with_name("gain", "misspelt;"), names_line("work.kernel", 1));
}

}  // namespace
}  // namespace app::folder
