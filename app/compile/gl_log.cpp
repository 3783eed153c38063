#include "compile/gl_log.hpp"

#include <format>
#include <map>
#include <regex>
#include <sstream>

namespace app {

std::string with_file_names(const std::string& log, const std::string& source) {
  // By the source's line that follows each mark: the file, and that line's number there.
  std::map<long, std::pair<std::string, long>> marks;
  const std::regex mark(std::string(gl_line_comment) + R"re(#line (\d{1,9}) "(.{1,4096})")re");
  std::istringstream lines(source);
  std::smatch match;
  long next = 2;
  for (std::string line; std::getline(lines, line); ++next) {
    if (std::regex_match(line, match, mark)) marks[next] = {match.str(2), std::stol(match.str(1))};
  }

  // Mesa writes "0:12(5):", NVIDIA "0(12) :" and AMD "ERROR: 0:12:".
  const std::regex place(R"(^(ERROR: |WARNING: )?0[:(](\d{1,9})(\(\d+\)|\) ?)?:)");
  std::string named;
  lines = std::istringstream(log);
  for (std::string line; std::getline(lines, line); (named += line) += '\n') {
    if (!std::regex_search(line, match, place)) continue;
    const long number = std::stol(match.str(2));
    const auto after = marks.upper_bound(number);
    if (after == marks.begin()) continue;
    const auto& [start, origin] = *std::prev(after);
    line =
        std::format("{}:{}:{}", origin.first, origin.second + number - start, match.suffix().str());
  }
  return named;
}

}  // namespace app
