#include "ui/server/sender.hpp"

#include <algorithm>
#include <iostream>

#include "support/errors.hpp"

namespace app::ui {
namespace {

constexpr std::size_t most_downloads = 8;

/// Releases a lock for as long as it lives.
class Unlocked {
 public:
  explicit Unlocked(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  std::unique_lock<std::mutex>& lock_;
};

}  // namespace

Sender::Sender(WebSocket& socket) : socket_(socket), thread_([this] { run(); }) {}

Sender::~Sender() {
  Lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, std::chrono::milliseconds(500), [&] { return stopped_; });
  socket_.cut();
}

void Sender::show(SharedFrame frame) {
  const std::scoped_lock lock(mutex_);
  frame_ = std::move(frame);
  changed_.notify_all();
}

void Sender::say(const std::string& type, std::string text) {
  const std::scoped_lock lock(mutex_);
  texts_[type] = std::move(text);
  changed_.notify_all();
}

bool Sender::download(std::string name, std::string contents) {
  const std::scoped_lock lock(mutex_);
  if (downloads_.size() >= most_downloads) return false;
  downloads_.push_back({std::move(name), std::move(contents)});
  changed_.notify_all();
  return true;
}

void Sender::acknowledge(const protocol::Acknowledgment& answer) {
  const std::scoped_lock lock(mutex_);
  const Link::Seconds decoding(answer.decoding_milliseconds / 1000);
  if (!link_.acknowledge(answer.number, decoding, Clock::now()))
    throw InputError("an acknowledgment is out of order");
  changed_.notify_all();
}

void Sender::run() {
  Lock lock(mutex_);
  try {
    while (take_turn(lock)) {
    }
  } catch (const std::exception& error) {
    std::cerr << "tandem: a page is disconnected, since its picture failed: " << error.what()
              << '\n';
  }
  socket_.cut();
  stopped_ = true;
  changed_.notify_all();
}

bool Sender::take_turn(Lock& lock) {
  if (!texts_.empty()) return send_text(lock);
  const Clock::time_point now = Clock::now();
  constexpr auto never = Clock::time_point::max();
  const Clock::time_point end = link_.gives_up_at().value_or(never);
  if (stopping_ || end <= now) return false;

  const Clock::time_point update = frame_ ? encoder_.due(frame_).value_or(never) : never;
  const Clock::time_point next =
      std::max(downloads_.empty() ? update : now, link_.free_at(now).value_or(never));
  if (next <= now) {
    // A download and a moving picture take turns.
    download_is_next_ = !downloads_.empty() && (update > now || !download_is_next_);
    return download_is_next_ ? send_download(lock) : send_update(lock);
  }
  if (std::min(next, end) == never) {
    changed_.wait(lock);
  } else {
    changed_.wait_until(lock, std::min(next, end));
  }
  return true;
}

bool Sender::send_text(Lock& lock) {
  const auto text = texts_.extract(texts_.begin());
  const Unlocked unlocked(lock);
  return socket_.send_text(protocol::text_message(text.key(), text.mapped()));
}

bool Sender::send_update(Lock& lock) {
  const std::size_t allowed = link_.frame_bytes();
  std::vector<Patch> patches;
  {
    const SharedFrame frame = frame_;
    const Unlocked unlocked(lock);
    patches = encoder_.encode(frame, allowed, Clock::now());
  }
  if (patches.empty()) return true;
  if (link_.needs_probe(Clock::now()) && !send_patches(lock, {})) return false;
  return send_patches(lock, patches);
}

bool Sender::send_patches(Lock& lock, const std::vector<Patch>& patches) {
  const std::uint64_t number = link_.send(bytes_of(patches), Clock::now());
  const Unlocked unlocked(lock);
  return socket_.send_text(protocol::update_message(number, encoder_, patches)) &&
         std::ranges::all_of(patches,
                             [&](const Patch& patch) { return socket_.send_binary(patch.file); });
}

bool Sender::send_download(Lock& lock) {
  Download& file = downloads_.front();
  const std::size_t most = std::clamp<std::size_t>(2 * link_.frame_bytes(), 4 << 10, 4 << 20);
  const std::string part = file.contents.substr(file.sent, most);
  file.sent += part.size();
  const bool last = file.sent == file.contents.size();
  const std::string header =
      protocol::download_message(link_.send(part.size() + 1, Clock::now()), file.name, last);
  if (last) downloads_.pop_front();
  const Unlocked unlocked(lock);
  return socket_.send_text(header) && socket_.send_binary(part);
}

}  // namespace app::ui
