#include "tools/verify/report.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "support/text.hpp"
#include "support/utf8.hpp"

namespace app {
namespace {

std::string escape_xml(const std::string& raw) {
  std::string text = to_valid_utf8(raw);
  // XML lacks these two characters, though UTF-8 has them.
  for (const std::string_view excluded : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = text.find(excluded, at)) != std::string::npos;)
      text.replace(at, excluded.size(), "\uFFFD");
  }
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("<>&\"\n\t").find(character) != std::string_view::npos) {
      escaped += std::format("&#{};", static_cast<int>(character));
    } else {
      // XML has no control codes.
      escaped += static_cast<unsigned char>(character) < ' ' ? '?' : character;
    }
  }
  return escaped;
}

constexpr std::string_view row_format = "{:<11} {:<26} {:<15} {:<7} {}\n";

/// Returns enough checks to keep the GPU busy during a slow reference.
std::size_t most_unfinished() { return std::size_t{4} * core_count(); }

std::string row_of(const Result& result) {
  constexpr std::array words{"pass", "FAIL", "skip"};
  return std::format(row_format, result.suite, result.check, result.backend,
                     words.at(static_cast<std::size_t>(result.outcome)), result.detail);
}

}  // namespace

void Report::add(Result result) {
  running_.reset();
  if (unfinished_.empty()) return print(std::move(result));
  add_later([result] { return result; });
}

void Report::add_later(std::function<Result()> finish) {
  running_.reset();
  unfinished_.emplace_back(std::move(finish));
  print_until(most_unfinished());
}

void Report::begin(Result running) {
  print_until(most_unfinished());  // What is ready need not wait for a long check.
  running_ = std::move(running);
}

void Report::interrupt(const std::string& reason) {
  Result result = running_.value_or(Result{"all", "between checks", "any"});
  result.outcome = Outcome::failed;
  result.detail = reason + "; no later check ran";
  add(std::move(result));
  wait();
}

void Report::print_until(std::size_t most) {
  while (!unfinished_.empty() && (unfinished_.size() > most || unfinished_.front().ready())) {
    print(unfinished_.front().get());
    unfinished_.pop_front();
  }
}

void Report::print(Result result) {
  if (results_.empty()) {
    table_ << std::format(row_format, "SUITE", "CHECK", "BACKEND", "RESULT",
                          "DETAIL (each error <= its limit, or 0)");
  }
  table_ << row_of(result) << std::flush;
  results_.push_back(std::move(result));
}

std::size_t Report::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(results_, outcome, &Result::outcome));
}

std::string Report::summary() const {
  std::string text;
  std::vector<std::string> absent;
  for (const Result& result : results_) {
    if (result.outcome == Outcome::failed) text += row_of(result);
    if (result.outcome == Outcome::skipped && result.check == can_run_check)
      absent.push_back(result.backend);
  }
  if (!text.empty()) text = "Failed:\n" + text + '\n';
  if (!absent.empty()) {
    text +=
        std::format("Not verified, since they cannot run here: {}. 'tandem doctor' says more.\n",
                    join(absent, ", "));
  }
  return text + std::format("{} passed, {} failed, {} skipped", count(Outcome::passed),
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
