#include "commands/outputs.hpp"

#include <unistd.h>

#include <set>

#include "support/files.hpp"
#include "support/kernel_output.hpp"
#include "support/text.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

FileType type_named_by(const fs::path& path, FileType usual) {
  const std::string extension = extension_of(path);
  if (extension.empty()) return usual;
  if (extension == "npy") return FileType::npy;
  if (extension == "png") return FileType::png;
  if (extension == "jpg" || extension == "jpeg") return FileType::jpeg;
  if (extension == "mp4") return FileType::mp4;
  throw InputError(
      std::format("cannot write '{}': Tandem does not write .{} files; end the name with .png, "
                  ".jpg, .mp4 or .npy",
                  path.string(), extension));
}

/// Returns the steps whose files are worth comparing by name. A sequence can be too long to list,
/// but two patterns that share a name do so early, or where a number outgrows its padding.
std::set<std::uint64_t> steps_to_compare(StepRange steps) {
  std::set<std::uint64_t> chosen{steps.last_saved()};
  const std::uint64_t earlier = steps.first / steps.every;
  for (std::uint64_t frame = 1; earlier + frame < steps.last / steps.every;
       frame = frame < 1000 ? frame + 1 : frame * 10)
    chosen.insert((earlier + frame) * steps.every);
  return chosen;
}

/// The files that an output writes, with links followed.
class Destinations {
 public:
  Destinations(const Output& output, StepRange steps) : output_(&output), steps_(steps) {
    const fs::path last = output.path_at(steps.last_saved());
    add(last);
    if (!output.sequence) return;
    folder_ = resolve_links(fs::absolute(output.path).parent_path());
    // Only the files that exist can be links, folders or protected.
    std::error_code unlisted;
    for (const auto& entry : fs::directory_iterator(folder_, unlisted)) {
      if (is_in_sequence(entry.path()) && entry.path().filename() != last.filename())
        add(entry.path());
    }
    for (const std::uint64_t step : steps_to_compare(steps))
      files_.insert(folder_ / output.path_at(step).filename());
  }

  [[nodiscard]] const Output& output() const { return *output_; }

  [[nodiscard]] bool contains(const fs::path& resolved) const {
    return files_.contains(resolved) || is_in_sequence(resolved);
  }

  void require_none_in(const Destinations& other) const {
    for (const fs::path& file : files_) {
      if (other.contains(file)) refuse_shared(*other.output_, file);
    }
  }

 private:
  [[noreturn]] void refuse_shared(const Output& other, const fs::path& file) const {
    throw InputError(std::format("{} and {} would both write '{}'; give each its own file",
                                 output_->option, other.option, file.string()));
  }

  [[nodiscard]] bool is_in_sequence(const fs::path& file) const {
    if (!output_->sequence || file.parent_path() != folder_) return false;
    const auto step = output_->sequence->number_of(file.filename());
    return step && steps_.saves(*step);
  }

  void add(const fs::path& path) {
    require_writable(path);
    if (const auto descriptor = descriptor_named_by(path); descriptor && isatty(*descriptor) != 0) {
      throw InputError(
          std::format("{} would write binary data to the terminal; redirect it", output_->option));
    }
    const fs::path file = resolve_links(path);
    if (file == "/dev/null") return;
    const bool links_to_other_step = file.filename() != path.filename() && is_in_sequence(file);
    if (!files_.insert(file).second || links_to_other_step) refuse_shared(*output_, file);
  }

  const Output* output_;
  StepRange steps_;
  fs::path folder_;
  std::set<fs::path> files_;
};

}  // namespace

fs::path output_path(const std::string& typed) {
  fs::path path = typed == "-" ? "/dev/stdout" : typed;
  if (descriptor_named_by(path) == STDOUT_FILENO) send_kernel_output_to_stderr();
  return path;
}

std::string extension_of(const fs::path& path) {
  std::string name = path.filename();
  const std::size_t dot = name.rfind('.');
  name.erase(0, dot == std::string::npos ? dot : dot + 1);
  std::ranges::transform(name, name.begin(), [](unsigned char each) { return std::tolower(each); });
  return name;
}

Output::Output(std::string resource_name, const std::string& typed)
    : option(resource_name.empty() ? "--output " + typed
                                   : std::format("--dump {}={}", resource_name, typed)),
      resource(std::move(resource_name)),
      path(output_path(typed)),
      sequence(Sequence::parse(path)),
      type(type_named_by(path, resource.empty() ? FileType::png : FileType::npy)) {
  if (sequence && type == FileType::mp4)
    throw InputError(option + ": a video is one file, so its name cannot hold a step's number");
}

fs::path Output::path_at(std::uint64_t step) const {
  return sequence ? fs::path(sequence->name(step)) : path;
}

void require_separate_outputs(const std::vector<Output>& outputs,
                              const std::vector<NamedFile>& loads, StepRange steps) {
  std::vector<Destinations> all;
  all.reserve(outputs.size());
  for (const Output& output : outputs) all.emplace_back(output, steps);
  for (const Destinations& each : all) {
    for (const Destinations& other : all) {
      if (&other != &each) each.require_none_in(other);
    }
    const Output& output = each.output();
    for (const NamedFile& load : loads) {
      std::error_code ignored;
      const bool saved_back = load.name == output.resource && !output.has_many_frames();
      if (!saved_back && fs::is_regular_file(load.path, ignored) &&
          each.contains(resolve_links(load.path))) {
        throw InputError(std::format("{} would replace '{}', which is loaded as {}", output.option,
                                     load.path.string(), load.name));
      }
    }
  }
}

}  // namespace app
