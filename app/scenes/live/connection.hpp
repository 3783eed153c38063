#pragma once

// The viewer's end of tandem/detail/viewer_protocol.hpp. The job is the program that started it.

#include <tandem/detail/viewer_channel.hpp>

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "data/array.hpp"

namespace app::live {

namespace protocol = tandem::detail::protocol;

/// Returns text from the job as one line of valid UTF-8.
std::string to_text(std::string_view bytes);
std::string to_text(const protocol::Name& name);

/// Memory that the job has shared.
struct Memory {
  protocol::MemoryInfo info;
  tandem::detail::Descriptor descriptor;
  mutable tandem::detail::Mapping mapping;

  /// Maps host memory, the first time.
  [[nodiscard]] std::span<const std::byte> bytes() const {
    if (mapping.data() == nullptr) mapping = {descriptor, info.size};
    return {mapping.data(), mapping.size()};
  }
};

/// The newest complete array of a view. The job leaves it alone for as long as this lives.
class Arrival {
 public:
  Arrival(std::size_t view, protocol::Slot& locked) : index(view), slot_(&locked, unlock) {}

  [[nodiscard]] const protocol::Contents& contents() const { return slot_->contents; }
  [[nodiscard]] std::uint64_t sequence() const { return slot_->sequence(); }

  std::size_t index;
  /// A part with no elements has no memory.
  std::array<std::shared_ptr<const Memory>, protocol::part_count> memory;

 private:
  static void unlock(protocol::Slot* slot) { slot->unlock(); }

  std::unique_ptr<protocol::Slot, void (*)(protocol::Slot*)> slot_;
};

class Connection {
 public:
  /// Waits for the job's first message. `wake` is called on another thread for each later one.
  Connection(tandem::detail::Descriptor socket, std::function<void()> wake);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  [[nodiscard]] const protocol::OpenInfo& options() const { return options_; }
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] protocol::SharedState& shared() const;

  /// Each of these is the part of its table that the job has filled.
  [[nodiscard]] std::span<protocol::View> views() const;
  [[nodiscard]] std::span<protocol::Control> controls() const;
  [[nodiscard]] std::span<protocol::Plot> plots() const;

  /// Tells whether receive() has something to do.
  [[nodiscard]] bool has_messages() const;
  void receive();
  [[nodiscard]] bool asked_to_close() const { return asked_to_close_; }
  /// Tells whether the job has crashed, exited or detached.
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// Tells whether any view has an array that is not taken, be it complete or still on its way.
  [[nodiscard]] bool has_new_arrays() const;
  /// Returns nothing if the view has no complete array that is newer than the last one taken.
  [[nodiscard]] std::optional<Arrival> lock_newest(std::size_t view) const;
  void mark_taken(const Arrival& arrival) const;
  /// Tells a job that waits for the display that all arrays taken so far have been shown.
  void mark_presented();

  void offer_device(const tandem::Uuid& uuid) const;
  void publish_probe(std::array<int, 2> place, std::span<const float> values) const;

  /// `request` has the number 0, unless this answers a request for a snapshot.
  void send(protocol::MessageType type, std::string_view text = {},
            const protocol::SnapshotInfo& request = {}, int descriptor = -1);
  /// `pixels` has the shape (H, W, 4).
  void send_snapshot(protocol::SnapshotInfo request, const Array& pixels);

  /// These have not been answered yet.
  std::vector<protocol::SnapshotInfo> snapshot_requests;

 private:
  using Key = std::tuple<std::size_t, std::size_t, std::size_t, protocol::Location>;

  void listen(const std::function<void()>& wake);

  tandem::detail::Channel channel_;
  protocol::OpenInfo options_;
  std::string title_;
  tandem::detail::Mapping shared_;
  /// The keys are the view, the slot, the part and the location.
  std::map<Key, std::shared_ptr<const Memory>> memory_;
  bool asked_to_close_ = false;
  bool has_ended_ = false;

  /// A thread keeps the socket drained while the main thread compiles or draws. An empty entry
  /// stands for the socket's end.
  mutable std::mutex mutex_;
  std::deque<std::optional<tandem::detail::Message>> inbox_;
  std::jthread listener_;
};

}  // namespace app::live
