#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace app {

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

/// Prints each result as a table row when it arrives, and keeps it.
class Report {
 public:
  explicit Report(std::ostream& table) : table_(table) {}

  void add(Result result);
  [[nodiscard]] std::size_t count(Outcome outcome) const;
  /// "N passed, N failed, N skipped"
  [[nodiscard]] std::string summary() const;
  void write_junit(std::ostream& xml) const;

 private:
  std::ostream& table_;
  std::vector<Result> results_;
};

}  // namespace app
