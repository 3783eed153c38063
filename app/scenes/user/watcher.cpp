#include "scenes/user/watcher.hpp"

#include <utility>

namespace app::folder {

Watcher::Watcher(std::filesystem::path folder, Files files, std::function<void()> wake)
    : folder_(std::move(folder)),
      files_(std::move(files)),
      wake_(std::move(wake)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

std::optional<Revision> Watcher::take(const Target& target) {
  const std::scoped_lock lock(mutex_);
  target_ = target;
  return std::exchange(ready_, std::nullopt);
}

void Watcher::watch(const std::stop_token& stop) {
  if (files_ == Files()) revise();
  for (Files earlier = files_; !stop.stop_requested();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(earlier == files_ ? 60 : 30));
    // Two looks must agree, so that a save is not caught half done.
    Files now = files_.reread();
    if (now != files_ && now == earlier) revise();
    earlier = std::move(now);
  }
}

void Watcher::revise() {
  std::unique_lock lock(mutex_);
  const Target target = target_;
  lock.unlock();

  Revision revision;
  files_ = {};
  try {
    revision.scene = std::make_shared<Scene>(open_scene(folder_, files_, target));
  } catch (const std::exception& error) {
    revision.error = error.what();
  }
  lock.lock();
  ready_ = std::move(revision);
  lock.unlock();
  wake_();
}

}  // namespace app::folder
