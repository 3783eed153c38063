#pragma once

#include <tandem/diagnosis.hpp>

#include <chrono>

namespace app::doctor {

using Seconds = std::chrono::duration<double>;
inline constexpr Seconds default_timeout{20};

/// One backend's round trip.
struct Trial {
  tandem::diagnosis::Attempt attempt;
  /// Names the device that it ran on, if it worked.
  std::string device;
  Seconds took{};
};

struct Results {
  tandem::diagnosis::Facts facts;
  /// These are in the order of known_backends().
  std::vector<Trial> trials;
  std::vector<tandem::diagnosis::Finding> findings;

  [[nodiscard]] std::size_t working() const;
};

/// Gathers the facts and tries every backend, all at once and each in a child process. This process
/// touches no driver and never waits.
class ProbeRunner {
 public:
  explicit ProbeRunner(Seconds timeout = default_timeout);
  ~ProbeRunner();

  /// Takes the answers that have come. Call it until it gives the results.
  std::optional<Results> poll();

  /// Returns the share that is done, from 0 to 1.
  [[nodiscard]] double progress() const;
  /// Returns the names of the probes that have yet to answer.
  [[nodiscard]] std::string awaited() const;

 private:
  struct Job;

  void add(std::string probe, std::string name, std::vector<tandem::diagnosis::Ability> needs);

  bool start_second_try();
  [[nodiscard]] const Job& job(const std::string& probe) const;
  [[nodiscard]] Results conclude() const;

  Seconds timeout_;
  std::vector<tandem::diagnosis::Library> libraries_;
  std::vector<Job> jobs_;
};

/// Tells whether the attempt may have failed only because the others ran beside it: they compete
/// for the GPU's memory, and in exclusive compute mode for the GPU itself.
bool failed_from_contention(const tandem::diagnosis::Attempt& attempt,
                            const std::vector<tandem::diagnosis::Attempt>& all);

}  // namespace app::doctor
