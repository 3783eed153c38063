#pragma once

#include <deque>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "support/parallel.hpp"

namespace app {

/// The check that tells whether a backend works here at all.
inline constexpr const char* can_run_check = "can run";

enum class Outcome { passed, failed, skipped };

struct Result {
  std::string suite;
  std::string check;
  std::string backend;
  Outcome outcome = Outcome::passed;
  /// The measurements, the cause of a failure, or the reason for a skip.
  std::string detail;
  double seconds = 0;
};

/// Prints the results as table rows, in the order of their arrival, and keeps them.
class Report {
 public:
  explicit Report(std::ostream& table) : table_(table) {}

  void add(Result result);
  /// Has another core finish the result. Waits if many are unfinished, since they hold large
  /// arrays.
  void add_later(std::function<Result()> finish);
  /// Prints the unfinished results. Only printed ones are counted.
  void wait() { print_until(0); }

  /// Names the check that runs until the next result is added.
  void begin(Result running);
  /// Fails the running check, and waits.
  void interrupt(const std::string& reason);

  [[nodiscard]] std::size_t count(Outcome outcome) const;
  /// Returns the failures again, the backends that could not run, and "N passed, N failed, N
  /// skipped".
  [[nodiscard]] std::string summary() const;
  void write_junit(std::ostream& xml) const;

 private:
  void print(Result result);
  /// Prints what is ready, and waits while more than `most` results are not.
  void print_until(std::size_t most);

  std::ostream& table_;
  std::optional<Result> running_;
  std::deque<Job<Result>> unfinished_;
  std::vector<Result> results_;
};

}  // namespace app
