#include "scenes/view/loader.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace app::view {

using namespace std::chrono_literals;

Loader::Loader(FileRequest request, bool follows_changes)
    : request_(std::move(request)),
      // A pipe can be read only once.
      follows_changes_(follows_changes && std::ranges::none_of(request_.files,
                                                               [](const auto& file) {
                                                                 std::error_code ignored;
                                                                 return is_other(file, ignored);
                                                               })),
      started_(std::chrono::steady_clock::now()),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Loader::stop() {
  thread_.request_stop();
  const std::scoped_lock lock(mutex_);
  progress_.cancelled = true;
  wake_ = [] {};
}

void Loader::on_news(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_ = std::move(wake);
}

void Loader::wait(std::chrono::milliseconds most) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, most, [&] { return opened_ || error_; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

std::optional<OpenedFiles> Loader::take(const DeviceTraits& device) {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  const std::size_t bytes = progress_.largest_array;
  const std::size_t limit = device.memory_bytes == 0
                                ? device.max_buffer_bytes
                                : std::min(device.max_buffer_bytes, device.memory_bytes);
  if (bytes <= limit || progress_.cancelled) return std::exchange(opened_, std::nullopt);
  progress_.cancelled = true;
  opened_.reset();
  throw InputError(std::format(
      "cannot show {}: an array needs {}, but the largest buffer on {} is {}",
      join(request_.files, ", ", [](const auto& file) { return "'" + file.string() + "'"; }),
      format_bytes(bytes), device.name, format_bytes(limit)));
}

std::optional<Loader::Progress> Loader::progress() const {
  const std::scoped_lock lock(mutex_);
  if (!started_) return std::nullopt;
  const auto total = static_cast<double>(std::max<std::size_t>(progress_.total, 1));
  return Progress{
      std::chrono::duration<double>(std::chrono::steady_clock::now() - *started_).count(),
      std::min(static_cast<double>(progress_.done) / total, 1.0)};
}

bool Loader::sleep(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

void Loader::run(const std::stop_token& stop) {
  std::string read_version = version();
  read(stop, "");
  while (follows_changes_ && sleep(stop, 100ms)) {
    std::string now = version();
    if (now == read_version) continue;
    // A file that is being written is left to settle, but one that never does is read all the same.
    for (int look = 0; look < 20 && sleep(stop, 50ms); ++look) {
      const std::string earlier = std::exchange(now, version());
      if (now == earlier) break;
    }
    if (read(stop, now)) read_version = now;
  }
  // The command may keep a loader that has stopped, but must not keep its arrays.
  cache_.clear();
}

bool Loader::read(const std::stop_token& stop, const std::string& version_read) {
  std::unique_lock lock(mutex_);
  if (stop.stop_requested()) return false;
  progress_.done = progress_.total = progress_.largest_array = 0;
  progress_.cancelled = false;
  started_ = std::chrono::steady_clock::now();
  wake_();
  lock.unlock();

  std::optional<OpenedFiles> opened;
  std::exception_ptr error;
  try {
    opened = open_files(request_, &progress_, follows_changes_ ? &cache_ : nullptr);
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  // A writer may only have paused, so an error waits to see whether the file goes on changing.
  const bool outdated =
      error && !version_read.empty() && (!sleep(stop, 300ms) || version() != version_read);

  lock.lock();
  started_.reset();
  if (!outdated && !progress_.cancelled) {
    opened_ = std::move(opened);
    error_ = error;
  }
  if (error) progress_.largest_array = 0;
  changed_.notify_all();
  wake_();
  return !outdated;
}

}  // namespace app::view
