#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iomanip>
#include <ranges>

#include "commands/commands.hpp"
#include "support/embedded.hpp"
#include "support/held_signals.hpp"
#include "support/text.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

/// Whole or not at all. Mode "x" fails rather than replace a file that has just appeared.
void create_file(const fs::path& path, std::string_view text) {
  const auto close = [](std::FILE* opened) { return std::fclose(opened); };
  std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "wx"));
  const auto failure = [&] {
    return std::format("cannot create '{}': {}", path.string(), std::strerror(errno));
  };
  if (!file) throw InputError(failure());
  const bool written = std::fwrite(text.data(), 1, text.size(), file.get()) == text.size();
  if (close(file.release()) == 0 && written) return;
  const std::string message = failure();
  fs::remove(path);
  throw std::runtime_error(message);
}

/// All of the files and the folders above them, or none.
void create_all(const fs::path& folder, const std::map<fs::path, std::string_view>& files) {
  const HeldSignals held;
  std::vector<fs::path> made;
  std::error_code error;
  try {
    for (fs::path path; const fs::path& part : folder) {
      path /= part;
      if (fs::create_directory(path, error)) made.push_back(path);
      if (error)
        throw InputError(std::format("cannot create '{}': {}", path.string(), error.message()));
    }
    for (const auto& [path, text] : files) {
      create_file(path, text);
      made.push_back(path);
    }
  } catch (const std::runtime_error&) {
    for (const fs::path& path : std::views::reverse(made)) fs::remove(path, error);
    throw;
  }
}

}  // namespace

int new_command(const fs::path& folder) {
  if (folder.empty()) throw InputError("the folder's name is empty; write . for this one");
  constexpr std::string_view starter = "assets/starter/";
  std::map<fs::path, std::string_view> files;
  for (const auto& [name, text] : embedded_files()) {
    if (name.starts_with(starter)) files[folder / name.substr(starter.size())] = text;
  }
  std::error_code error;
  for (const auto& [path, text] : files) {
    if (fs::exists(fs::symlink_status(path, error)))
      throw InputError(std::format("'{}' exists, so nothing was written", path.string()));
  }
  create_all(folder, files);
  for (const auto& [path, text] : files) std::cout << path.string() << '\n';
  // A bare name might be a built-in scene's.
  std::cerr << "tandem: run it, then edit it while it runs: tandem --scene "
            << (folder.has_parent_path() ? folder : "." / folder) << '\n';
  return 0;
}

}  // namespace app
