#pragma once

// The stored results of `tandem verify --record`. docs/regression-tests.md defines the format, and
// every later release must still read it.

#include <filesystem>

#include "tools/verify/trial.hpp"

namespace app {

struct Recording {
  std::string scene;
  bool built_in = false;
  std::string backend;
  std::string device;
  std::string driver;
  Extent viewport;
  /// The value of every parameter.
  std::vector<Setting> parameters;
  /// These are the values that --set gave.
  std::vector<Setting> settings;
  /// These are the arrays that --load gave.
  State loaded;
  /// These are in the order of their steps, starting at step 0.
  std::vector<Snapshot> snapshots;
};

/// Throws an InputError unless the folder can be written, and is new, empty or to be overwritten.
void require_recordable(const std::filesystem::path& folder, bool overwrite);

/// An earlier recording in the folder is removed only once the new one is whole on the disk. Other
/// files stay.
void write_recording(const std::filesystem::path& folder, const Recording& recording,
                     const Scene& scene, bool overwrite);

/// Throws an InputError if the recording is damaged, incomplete, of a newer format, or of something
/// that `scene` cannot run.
Recording read_recording(const std::filesystem::path& folder, const Scene& scene);

}  // namespace app
