#pragma once

// The files that a command writes, checked before it runs.

#include <optional>

#include "commands/scene_options.hpp"
#include "data/file_type.hpp"
#include "data/sequence.hpp"

namespace app {

/// Returns the path for an output as the user typed it: "-" means stdout.
std::filesystem::path output_path(const std::string& typed);

/// Returns what follows the last dot of the file's name, in lower case, or empty.
std::string extension_of(const std::filesystem::path& path);

/// The steps that a run takes, counted from the start of the scene.
struct StepRange {
  /// The number of steps before the run, and after it.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t every = 1;

  /// Tells whether sequences and videos get a frame after `step` steps. A run of no steps gives
  /// them one.
  [[nodiscard]] bool saves(std::uint64_t step) const {
    return first == last ? step == first : step > first && step <= last && step % every == 0;
  }
  /// Returns the last step that sequences and videos get, provided that there is one.
  [[nodiscard]] std::uint64_t last_saved() const {
    return first == last ? last : last - last % every;
  }
};

/// One `--output` or `--dump`.
struct Output {
  /// Throws an InputError if the name asks for a format that Tandem does not write.
  Output(std::string resource_name, const std::string& typed);

  /// Returns the file for the state after `step` steps.
  [[nodiscard]] std::filesystem::path path_at(std::uint64_t step) const;
  [[nodiscard]] bool has_many_frames() const { return sequence || type == FileType::mp4; }

  /// The option as the user typed it, for messages.
  std::string option;
  /// The name is empty for the picture.
  std::string resource;
  std::filesystem::path path;
  std::optional<Sequence> sequence;
  FileType type;
};

/// Throws an InputError if a run of `steps` could not write one of the outputs, or would
/// write over another output or over a loaded file. A resource may be saved where it came from.
void require_separate_outputs(const std::vector<Output>& outputs,
                              const std::vector<NamedFile>& loads, StepRange steps);

}  // namespace app
