#include "ui/session/run_marker.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <memory>
#include <utility>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace app::ui {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

/// Returns nothing if the marker's window is still open, or is only just creating it.
std::string read_unlocked(const fs::path& path) {
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> file(std::fopen(path.c_str(), "re"));
  // A shared lock, so that two windows that start together both see the marker.
  if (!file || flock(fileno(file.get()), LOCK_SH | LOCK_NB) != 0) return {};
  try {
    // Opened again by name: a window that ends in order removes the name before its lock goes.
    return read_file(path);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

RunMarker::~RunMarker() {
  if (file_ >= 0) close(file_);
}

void RunMarker::create() {
  fs::create_directories(folder_);
  path_ = folder_ / "XXXXXX";
  file_ = mkostemp(path_.data(), O_CLOEXEC);
  check(file_ >= 0 && flock(file_, LOCK_EX) == 0);
}

void RunMarker::write(const std::string& text, bool durable) {
  if (folder_.empty() || std::exchange(written_, text) == text) return;
  try {
    if (file_ < 0) create();
    check(pwrite(file_, text.data(), text.size(), 0) == std::ssize(text) &&
          ftruncate(file_, std::ssize(text)) == 0 && (!durable || fsync(file_) == 0));
  } catch (const std::system_error& error) {
    std::cerr << "tandem: a crash would go unnoticed, since '" << folder_.string()
              << "' cannot be written: " << error.code().message() << '\n';
    remove();
    folder_.clear();
  }
}

void RunMarker::remove() {
  written_.clear();
  if (file_ < 0) return;
  std::error_code already_gone;
  fs::remove(path_, already_gone);
  close(std::exchange(file_, -1));
}

std::vector<RunMarker::Abandoned> RunMarker::abandoned() const {
  std::vector<Abandoned> found;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
    if (!entry.is_regular_file(error)) continue;
    if (std::string text = read_unlocked(entry); !text.empty())
      found.push_back({entry, std::move(text)});
  }
  return found;
}

}  // namespace app::ui
