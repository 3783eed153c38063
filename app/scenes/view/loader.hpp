#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "scenes/view/files.hpp"

namespace app::view {

/// Reads files on a thread of its own, and again whenever one of them has changed.
class Loader {
 public:
  Loader(FileRequest request, bool follows_changes);
  ~Loader() { stop(); }

  /// Cancels the reading and follows the files no more. `wake` is not called again.
  void stop();

  [[nodiscard]] const FileRequest& request() const { return request_; }

  /// `wake` is called on the loader's thread when reading begins or ends.
  void on_news(std::function<void()> wake);

  /// Waits for a reading to end, but no longer than `most`. Throws its error if it failed.
  void wait(std::chrono::milliseconds most);

  /// Returns the newest reading, once, or throws its error, once. A reading whose header is too
  /// large for the device is stopped and refused.
  std::optional<OpenedFiles> take(const DeviceTraits& device);

  struct Progress {
    double seconds = 0;
    double share_done = 0;
  };
  /// Returns nothing unless files are being read.
  [[nodiscard]] std::optional<Progress> progress() const;

 private:
  void run(const std::stop_token& stop);
  /// Returns false if reading failed while the files were changing. `version_read` is empty for the
  /// first reading, whose error is reported at once.
  bool read(const std::stop_token& stop, const std::string& version_read);
  [[nodiscard]] std::string version() const { return version_of(request_.files); }
  /// Returns false if the loader is to stop.
  bool sleep(const std::stop_token& stop, std::chrono::milliseconds time);

  FileRequest request_;
  bool follows_changes_;
  ReadProgress progress_;
  /// Only the loader's thread uses this.
  ReadCache cache_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::function<void()> wake_ = [] {};
  std::optional<std::chrono::steady_clock::time_point> started_;
  std::optional<OpenedFiles> opened_;
  std::exception_ptr error_;
  std::jthread thread_;
};

}  // namespace app::view
