#pragma once

#include <tandem/viewer.hpp>

#include <map>
#include <tuple>

#include "process.hpp"

namespace tandem::viewer {

namespace protocol = detail::protocol;

/// The client's end of the protocol: the viewer's process, the socket and the shared state. It is
/// for one thread at a time, apart from sleep(), shared() and in_forked_child().
class Connection {
 public:
  /// Starts the viewer, without waiting for it.
  Connection(const std::string& program, const std::string& title, const ViewerOptions& options);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(); }

  [[nodiscard]] protocol::SharedState& shared() const {
    return *reinterpret_cast<protocol::SharedState*>(shared_.data());
  }
  [[nodiscard]] bool in_forked_child() const { return close_on_fork_.in_child(); }
  [[nodiscard]] pid_t process_id() const { return process_.id(); }

  /// Sends what the socket had no room for, and reads what has come. Returns is_open().
  bool exchange();
  [[nodiscard]] bool is_open() const { return !closed_ && !channel_.has_ended(); }
  /// Returns why the viewer has ended, unless it was closed.
  [[nodiscard]] std::string failure();

  /// Passes new memory to the viewer, now or in a later exchange().
  void announce(const protocol::MemoryInfo& memory, detail::Descriptor descriptor);
  /// Tells whether the viewer has received every announcement.
  [[nodiscard]] bool is_drained() const { return unsent_.empty() && channel_.is_drained(); }
  /// Is called after each change of the shared state.
  void wake_viewer();
  /// Returns false if the request has to be sent again later.
  bool request_snapshot(const protocol::SnapshotInfo& snapshot);
  /// Returns the viewer's answer to a request, if it has come. The start is request 0.
  std::optional<detail::Message> take_answer(std::uint64_t request);
  /// Drops the answer to a request, whenever it comes.
  void abandon(std::uint64_t request) { answers_.erase(request); }

  /// Returns once the viewer has sent a message, or earlier.
  void sleep(std::chrono::milliseconds longest) const { std::ignore = channel_.wait(longest); }

  void close() noexcept;
  void detach();

 private:
  Connection(const std::string& program, std::pair<detail::Channel, detail::Channel> ends);

  detail::Channel channel_;
  CloseOnFork close_on_fork_;
  Process process_;
  detail::Mapping shared_;
  std::vector<detail::Message> unsent_;
  std::map<std::uint64_t, std::optional<detail::Message>> answers_;
  bool closed_ = false;
  bool has_failed_ = false;
};

}  // namespace tandem::viewer
