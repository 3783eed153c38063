#pragma once

// The files that a command writes, checked before it runs.

#include <optional>

#include "commands/scene_options.hpp"
#include "data/file_type.hpp"
#include "data/sequence.hpp"

namespace app {

/// The path for an output as the user typed it: "-" means stdout.
std::filesystem::path output_path(const std::string& typed);

/// What follows the last dot of the file's name, in lower case, or empty.
std::string extension_of(const std::filesystem::path& path);

/// One `--output` or `--dump`.
struct Output {
  /// Throws an InputError if the name asks for a format that Tandem does not write.
  Output(std::string resource_name, const std::string& typed);

  /// The file for the state after `step` steps.
  [[nodiscard]] std::filesystem::path path_at(std::uint64_t step) const;
  /// As the user typed it, for messages.
  std::string option;
  /// Empty for the picture.
  std::string resource;
  std::filesystem::path path;
  std::optional<Sequence> sequence;
  FileType type;
};

/// Throws an InputError if a run of `steps` steps could not write one of the outputs, or would
/// write over another output or over a loaded file. A resource may be saved where it came from.
void require_separate_outputs(const std::vector<Output>& outputs,
                              const std::vector<NamedFile>& loads, std::uint64_t steps);

}  // namespace app
