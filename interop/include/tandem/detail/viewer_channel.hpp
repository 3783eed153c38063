#pragma once

// The operating system's part of viewer_protocol.hpp, which both processes use. Failures throw a
// tandem::Error with ErrorCode::no_window.

#include <tandem/detail/descriptor.hpp>
#include <tandem/detail/viewer_protocol.hpp>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

namespace tandem::detail {

/// Returns a file of zeros in memory. Its pages take no room until they are written.
Descriptor make_memory_file(std::size_t size);

/// Maps the start of a file for reading and writing, shared with other processes.
class Mapping {
 public:
  Mapping() = default;
  /// Refuses a file that is smaller than `size`.
  Mapping(const Descriptor& file, std::size_t size);
  Mapping(Mapping&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Mapping();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

struct Message {
  protocol::Header header;
  std::string text;
  Descriptor descriptor;
};

/// One end of the socket. Only wait() blocks, and no call raises SIGPIPE.
class Channel {
 public:
  static constexpr std::size_t longest_text = 4096;

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> make_pair();

  /// Returns false if the socket is full, or the other end is closed. Longer text is cut.
  bool send(const protocol::Header& header, std::string_view text = {}, int descriptor = -1);
  /// Returns nothing if no message is waiting. Throws if it is of another protocol version.
  std::optional<Message> receive();
  /// Waits for a message, the other end's closing, a signal or the timeout, which may be negative
  /// for none. Returns whether it was one of the first two. Any thread may call this.
  [[nodiscard]] bool wait(std::chrono::milliseconds timeout) const;

  /// Ends the connection for both ends. The other can still read what was sent.
  void shut_down();

  /// Tells whether receive() has found the other end closed, with no messages left.
  [[nodiscard]] bool has_ended() const { return ended_; }
  /// Tells whether the other end has received all that was sent.
  [[nodiscard]] bool is_drained() const;
  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
  bool ended_ = false;
};

}  // namespace tandem::detail
