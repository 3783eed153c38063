#include <gmock/gmock.h>

#include <sstream>

#include "program/process.hpp"

namespace app {
namespace {

TEST(Help, GivesEachCommandExamplesOfItsOwnWithItsOwnOptions) {
  const ScratchFolder folder;
  for (const std::string command :
       {"render", "verify", "bench", "threads", "doctor", "list", "new"}) {
    const std::string help = Process(tandem_command({command, "--help"}), folder.path()).wait().out;
    const std::size_t start = help.find("Examples:");
    ASSERT_NE(start, std::string::npos) << command;
    std::istringstream lines(help.substr(start));
    int examples = 0;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      std::string word;
      if (!(words >> word) || word != "tandem") continue;
      ++examples;
      words >> word;
      EXPECT_EQ(word, command);
      while (words >> word && word != "&&") {
        if (!word.starts_with("--")) continue;
        EXPECT_THAT(help.substr(0, start), testing::HasSubstr(word)) << line;
      }
    }
    EXPECT_GT(examples, 0) << command;
  }
}

}  // namespace
}  // namespace app
