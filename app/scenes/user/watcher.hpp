#pragma once

#include <mutex>
#include <thread>

#include "scenes/user/open.hpp"

namespace app::folder {

/// What came of reading a scene again.
struct Revision {
  /// This is null if reading failed.
  std::shared_ptr<const Scene> scene;
  std::string error;
};

/// Reads and compiles a scene on a thread of its own, whenever one of its files has changed.
class Watcher {
 public:
  /// `files` are as the running version read them; without any, the scene is read at once.
  /// `wake` is called on the watcher's thread when there is something to take.
  Watcher(std::filesystem::path folder, Files files, std::function<void()> wake);

  /// Returns the newest revision since the last call. Later ones are compiled for `target`.
  std::optional<Revision> take(const Target& target);

 private:
  void watch(const std::stop_token& stop);
  void revise();

  std::filesystem::path folder_;
  Files files_;
  std::function<void()> wake_;
  std::mutex mutex_;
  Target target_;
  std::optional<Revision> ready_;
  std::jthread thread_;
};

}  // namespace app::folder
