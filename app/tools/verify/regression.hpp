#pragma once

// `tandem verify --record` and `--against`.

#include "tools/verify/recording.hpp"
#include "tools/verify/verifier.hpp"

namespace app {

/// Runs the scene of `inputs` on the verifier's one backend, and stores the results in the folder.
/// Nothing is stored if any check fails.
void record(const Verifier& verifier, const Request& inputs, const std::filesystem::path& folder,
            bool overwrite);

/// A recording, and the run that should give its results again.
class Replay {
 public:
  /// The settings and files of `inputs` take the place of the recorded ones. Throws an InputError
  /// if the recording cannot be used.
  Replay(const std::filesystem::path& folder, const Request& inputs);

  /// Compares each backend with the recording, up to the first step that differs.
  void run(const Verifier& verifier) const;

 private:
  [[nodiscard]] std::vector<Measure> compare_on(const BackendInfo& backend_info,
                                                Devices& devices) const;

  Recording recording_;
  Case test_;
  Request request_;
  /// Says which parameters differ from the recording's, or is empty.
  std::string changes_;
};

}  // namespace app
