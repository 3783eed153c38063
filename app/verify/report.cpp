#include "verify/report.hpp"

#include <algorithm>
#include <array>
#include <format>

namespace app {
namespace {

std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("<>&\"\n\t").find(character) != std::string_view::npos) {
      escaped += std::format("&#{};", static_cast<int>(character));
    } else {
      escaped += static_cast<unsigned char>(character) < ' '
                     ? '?'
                     : character;  // XML has no control codes
    }
  }
  return escaped;
}

}  // namespace

void Report::add(Result result) {
  constexpr std::string_view row = "{:<9} {:<26} {:<15} {:<7} {}\n";
  constexpr std::array words{"pass", "FAIL", "skip"};
  if (results_.empty()) table_ << std::format(row, "SUITE", "CHECK", "BACKEND", "RESULT", "DETAIL");
  table_ << std::format(row, result.suite, result.check, result.backend,
                        words.at(static_cast<std::size_t>(result.outcome)), result.detail)
         << std::flush;
  results_.push_back(std::move(result));
}

std::size_t Report::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(results_, outcome, &Result::outcome));
}

std::string Report::summary() const {
  return std::format("{} passed, {} failed, {} skipped", count(Outcome::passed),
                     count(Outcome::failed), count(Outcome::skipped));
}

void Report::write_junit(std::ostream& xml) const {
  xml << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << std::format(
             "<testsuite name=\"tandem verify\" tests=\"{}\" failures=\"{}\" errors=\"0\" "
             "skipped=\"{}\">\n",
             results_.size(), count(Outcome::failed), count(Outcome::skipped));
  for (const Result& result : results_) {
    const std::string detail = escape_xml(result.detail);
    xml << std::format(R"(  <testcase classname="{}.{}" name="{}" time="{:.3f}">)",
                       escape_xml(result.suite), escape_xml(result.backend),
                       escape_xml(result.check), result.seconds);
    if (result.outcome == Outcome::passed) {
      xml << std::format("<system-out>{}</system-out>", detail);
    } else {
      xml << std::format("<{} message=\"{}\"/>",
                         result.outcome == Outcome::failed ? "failure" : "skipped", detail);
    }
    xml << "</testcase>\n";
  }
  xml << "</testsuite>\n";
}

}  // namespace app
