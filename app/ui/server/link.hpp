#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>

namespace app::ui {

/// Measures the link to one page from its acknowledgments, and says when and how much to send so
/// that no queue forms anywhere on the way.
class Link {
 public:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  /// Notes a message, and returns its number. One with no bytes is a probe, which measures the
  /// round trip.
  std::uint64_t send(std::size_t bytes, Clock::time_point now);
  /// The page has taken `decoding` between a message's last byte and this answer. Returns false
  /// unless that was the oldest message in flight.
  bool acknowledge(std::uint64_t number, Seconds decoding, Clock::time_point now);

  /// Returns when the next message may go, or nothing if an acknowledgment must come first.
  [[nodiscard]] std::optional<Clock::time_point> free_at(Clock::time_point now) const;
  /// Tells whether a probe should go before the next message.
  [[nodiscard]] bool needs_probe(Clock::time_point now) const;
  /// Returns when the page counts as gone, unless it answers before then.
  [[nodiscard]] std::optional<Clock::time_point> gives_up_at() const;
  /// Returns how large a frame may be for the picture to move smoothly.
  [[nodiscard]] std::size_t frame_bytes() const;

 private:
  struct Message {
    std::uint64_t number;
    std::size_t bytes;
    Clock::time_point sent;
  };

  [[nodiscard]] Seconds round_trip() const;
  [[nodiscard]] double bytes_per_second() const { return bytes_ / transfer_.count(); }

  std::deque<Message> in_flight_;
  std::uint64_t count_ = 0;
  /// These are the latest probes' round trips.
  std::deque<Seconds> round_trips_;
  Clock::time_point probed_;
  Clock::time_point last_arrival_;
  Clock::time_point free_at_;
  /// These are sums in which older messages count less. They begin as a weak guess of 16 Mbit/s.
  double bytes_ = 2000;
  Seconds transfer_{0.001};
  bool measured_ = false;
  Seconds decoding_{0};
};

}  // namespace app::ui
