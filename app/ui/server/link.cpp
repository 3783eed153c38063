#include "ui/server/link.hpp"

#include <algorithm>

namespace app::ui {
namespace {

using namespace std::chrono_literals;

/// A frame may occupy the link for this long, which leaves about 40 frames a second.
constexpr Link::Seconds frame_time = 22ms;
/// A frame smaller than this shows too little, so a slow link gives up some frames instead.
constexpr double useful_frame_bytes = 32 << 10;
constexpr Link::Seconds longest_frame_time = 80ms;
/// Nothing is sent while an answer is later than the round trip by more than this.
constexpr Link::Seconds most_delay = 60ms;
/// Sending a little below the link's rate drains any queue that has formed.
constexpr double share_of_rate = 0.9;
constexpr std::size_t most_in_flight = 32;
constexpr auto patience = 15s;

Link::Clock::time_point after(Link::Clock::time_point start, Link::Seconds time) {
  return start + std::chrono::duration_cast<Link::Clock::duration>(time);
}

}  // namespace

std::uint64_t Link::send(std::size_t bytes, Clock::time_point now) {
  in_flight_.push_back({++count_, bytes, now});
  if (bytes == 0) {
    probed_ = now;
  } else {
    const Seconds transfer(static_cast<double>(bytes) / (share_of_rate * bytes_per_second()));
    // A page decodes several pictures at once, so it takes them a little faster than it answers.
    free_at_ = after(now, std::max(transfer, 0.75 * decoding_));
  }
  return count_;
}

bool Link::acknowledge(std::uint64_t number, Seconds decoding, Clock::time_point now) {
  if (in_flight_.empty() || in_flight_.front().number != number) return false;
  const Message message = in_flight_.front();
  in_flight_.pop_front();
  decoding = std::clamp<Seconds>(decoding, 0s, now - message.sent);
  const Clock::time_point arrival = after(now, -decoding);
  if (message.bytes == 0) {
    // A probe that arrives right behind a picture has waited for it, and says nothing about the
    // link.
    if (arrival - last_arrival_ > 3ms || arrival - message.sent < round_trip()) {
      round_trips_.emplace_back(arrival - message.sent);
      if (round_trips_.size() > 4) round_trips_.pop_front();
    }
    return true;
  }

  // A message has the link to itself once the one before it has arrived.
  const Clock::time_point start = std::max(last_arrival_, after(message.sent, round_trip()));
  const Seconds transfer = std::max<Seconds>(arrival - start, 50us);
  last_arrival_ = arrival;
  // The time of a small message is mostly noise, unless it is long.
  if (message.bytes > frame_bytes() / 8 || transfer > frame_time) {
    constexpr double memory = 0.8;
    bytes_ = memory * bytes_ + static_cast<double>(message.bytes);
    transfer_ = memory * transfer_ + transfer;
  }
  measured_ = true;
  // One long pause of the page must not slow the frames after it.
  decoding_ += (std::min<Seconds>(decoding, 100ms) - decoding_) / 4;
  if (in_flight_.empty()) free_at_ = std::min(free_at_, now);
  return true;
}

std::optional<Link::Clock::time_point> Link::free_at(Clock::time_point now) const {
  if (in_flight_.empty()) return now;
  const Clock::time_point time = std::max(now, free_at_);
  if (!measured_ || in_flight_.size() >= most_in_flight ||
      time > after(in_flight_.front().sent, round_trip() + most_delay))
    return std::nullopt;
  return time;
}

bool Link::needs_probe(Clock::time_point now) const { return now - probed_ > 250ms; }

std::optional<Link::Clock::time_point> Link::gives_up_at() const {
  if (in_flight_.empty()) return std::nullopt;
  return in_flight_.front().sent + patience;
}

std::size_t Link::frame_bytes() const {
  const Seconds useful(useful_frame_bytes / bytes_per_second());
  return static_cast<std::size_t>(bytes_per_second() *
                                  std::clamp(useful, frame_time, longest_frame_time).count());
}

Link::Seconds Link::round_trip() const {
  return round_trips_.empty() ? 0s : std::ranges::min(round_trips_);
}

}  // namespace app::ui
