#include "ui/session/run_marker.hpp"

#include <sys/file.h>

#include <iostream>
#include <utility>

#include "support/files.hpp"

namespace app::ui {
namespace {

namespace fs = std::filesystem;

/// Returns nothing if the marker's window is still open, or is only just creating it.
std::string read_unlocked(const fs::path& path) try {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // The lock is shared, so that two windows that start together both see the marker.
  check_errno(flock(file.get(), LOCK_SH | LOCK_NB) == 0);
  // The file is opened again by name, because a window that ends normally removes the name before
  // it releases its lock.
  return read_file(path);
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

void RunMarker::write(const std::string& text, bool durable) {
  if (folder_.empty() || std::exchange(written_, text) == text) return;
  try {
    if (!file_) {
      fs::create_directories(folder_);
      path_ = folder_ / "XXXXXX";
      check_errno(flock(file_.emplace(mkostemp(path_.data(), O_CLOEXEC)).get(), LOCK_EX) == 0);
    }
    const int file = file_->get();
    check_errno(pwrite(file, text.data(), text.size(), 0) == std::ssize(text) &&
                ftruncate(file, std::ssize(text)) == 0 && (!durable || fsync(file) == 0));
  } catch (const std::system_error& error) {
    std::cerr << "tandem: a crash would go unnoticed, since '" << folder_.string()
              << "' cannot be written: " << error.code().message() << '\n';
    remove();
    folder_.clear();
  }
}

void RunMarker::remove() {
  written_.clear();

  std::error_code already_gone;
  if (file_) fs::remove(path_, already_gone);
  file_.reset();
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
