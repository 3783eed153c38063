#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "ui/server/http_server.hpp"
#include "ui/server/link.hpp"
#include "ui/server/protocol.hpp"

namespace app::ui {

/// Encodes and sends all that one page gets, on a thread of its own and at the pace of its link.
/// Any thread may call it, and no call waits for the network.
class Sender {
 public:
  explicit Sender(WebSocket& socket);
  /// Lets the texts that are waiting go out, and cuts the connection.
  ~Sender();

  /// Replaces the frame that is waiting, if there is one. Null stops the sending of pictures.
  void show(SharedFrame frame);
  /// Replaces the text of this type that is waiting, if there is one.
  void say(const std::string& type, std::string text = "");
  /// Returns false if too many files are on their way already.
  bool download(std::string name, std::string contents);
  /// Throws an InputError unless the page owed this answer.
  void acknowledge(const protocol::Acknowledgment& answer);

 private:
  using Clock = Link::Clock;
  using Lock = std::unique_lock<std::mutex>;

  struct Download {
    std::string name;
    std::string contents;
    std::size_t sent = 0;
  };

  // These release the lock while they encode or send, and return false if the page is gone.
  bool take_turn(Lock& lock);
  bool send_text(Lock& lock);
  bool send_update(Lock& lock);
  bool send_download(Lock& lock);
  bool send_patches(Lock& lock, const std::vector<Patch>& patches);

  void run();

  WebSocket& socket_;
  /// Only the thread uses these two.
  FrameEncoder encoder_;
  bool download_is_next_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  Link link_;
  SharedFrame frame_;
  std::map<std::string, std::string> texts_;
  std::deque<Download> downloads_;
  bool stopping_ = false;
  bool stopped_ = false;
  std::jthread thread_;
};

}  // namespace app::ui
