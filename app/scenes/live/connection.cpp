#include "scenes/live/connection.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <iostream>

#include "data/batches.hpp"
#include "support/errors.hpp"
#include "support/utf8.hpp"

namespace app::live {
namespace {

using protocol::MessageType;
using tandem::detail::Mapping;
using tandem::detail::Message;

constexpr std::chrono::milliseconds forever(-1);

auto filled_part(auto& table, const std::atomic<std::uint32_t>& count) {
  return std::span(table).first(std::min<std::size_t>(count, table.size()));
}

bool has_elements(const protocol::PartInfo& part) {
  const auto axes =
      std::span(part.shape).first(std::min<std::size_t>(part.axes, part.shape.size()));
  return part.present && std::ranges::count(axes, 0U) == 0;
}

}  // namespace

std::string to_text(std::string_view bytes) {
  std::string text = to_valid_utf8(std::string(bytes));
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

std::string to_text(const protocol::Name& name) {
  return to_text({name.begin(), std::ranges::find(name, '\0')});
}

Connection::Connection(tandem::detail::Descriptor socket, std::function<void()> wake)
    : channel_(std::move(socket)) {
  std::optional<Message> first;
  while (!first && !channel_.has_ended()) {
    if (channel_.wait(forever)) first = channel_.receive();
  }
  if (!first || first->header.type != MessageType::open)
    throw InputError("the program that started the viewer has ended");
  options_ = first->header.open;
  title_ = to_text(first->text);
  shared_ = Mapping(first->descriptor, sizeof(protocol::SharedState));
  listener_ = std::jthread([this, wake = std::move(wake)] { listen(wake); });
}

// This ends the listener's wait. It can fail only if the job has closed the socket, which does too.
Connection::~Connection() { static_cast<void>(shutdown(channel_.descriptor(), SHUT_RD)); }

void Connection::listen(const std::function<void()>& wake) {
  const auto deliver = [&](std::optional<Message> message) {
    {
      const std::scoped_lock lock(mutex_);
      inbox_.push_back(std::move(message));
    }
    wake();
  };
  try {
    while (!channel_.has_ended()) {
      if (!channel_.wait(forever)) continue;
      if (std::optional<Message> message = channel_.receive()) deliver(std::move(message));
    }
  } catch (const std::exception& error) {
    std::cerr << "tandem: " << error.what() << '\n';
  }
  deliver(std::nullopt);
}

protocol::SharedState& Connection::shared() const {
  return *reinterpret_cast<protocol::SharedState*>(shared_.data());
}

std::span<protocol::View> Connection::views() const {
  return filled_part(shared().views, shared().view_count);
}

std::span<protocol::Control> Connection::controls() const {
  return filled_part(shared().controls, shared().control_count);
}

std::span<protocol::Plot> Connection::plots() const {
  return filled_part(shared().plots, shared().plot_count);
}

bool Connection::has_messages() const {
  const std::scoped_lock lock(mutex_);
  return !inbox_.empty();
}

void Connection::receive() {
  const std::scoped_lock lock(mutex_);
  for (std::optional<Message>& message : std::exchange(inbox_, {})) {
    has_ended_ |= !message;
    if (!message) continue;
    const protocol::Header& header = message->header;
    asked_to_close_ |= header.type == MessageType::close;
    if (header.type == MessageType::snapshot_request) snapshot_requests.push_back(header.snapshot);
    if (header.type != MessageType::memory) continue;
    const protocol::MemoryInfo& info = header.memory;
    memory_[{info.view, info.slot, info.part, info.location}] =
        std::make_shared<Memory>(info, std::move(message->descriptor));
  }
}

bool Connection::has_new_arrays() const {
  return std::ranges::any_of(views(), [](const protocol::View& view) {
    return std::max(view.slots[0].sequence(), view.slots[1].sequence()) > view.taken;
  });
}

std::optional<Arrival> Connection::lock_newest(std::size_t view) const {
  auto& slots = views()[view].slots;
  const std::array sequences{slots[0].sequence(), slots[1].sequence()};
  const std::size_t newer = sequences[1] > sequences[0] ? 1 : 0;
  for (const std::size_t slot : {newer, 1 - newer}) {
    if (sequences[slot] <= views()[view].taken || !slots[slot].try_lock(sequences[slot])) continue;
    Arrival arrival(view, slots[slot]);
    bool has_memory = true;
    for (std::size_t part = 0; part < protocol::part_count; ++part) {
      const protocol::PartInfo& info = arrival.contents().parts[part];
      if (!has_elements(info)) continue;
      const auto found = memory_.find({view, slot, part, info.location});
      has_memory &= found != memory_.end() && found->second->info.generation == info.generation;
      if (has_memory) arrival.memory[part] = found->second;
    }
    if (has_memory) return arrival;
  }
  return std::nullopt;
}

void Connection::mark_taken(const Arrival& arrival) const {
  views()[arrival.index].taken = arrival.sequence();
}

void Connection::mark_presented() {
  bool has_news = false;
  for (protocol::View& view : views())
    has_news |= view.presented.exchange(view.taken) != view.taken;
  if (has_news && shared().client_sleeps.exchange(false)) send(MessageType::wake);
}

void Connection::offer_device(const tandem::Uuid& uuid) const {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(uuid);
  std::ranges::copy(halves, shared().device_uuid.begin());
}

void Connection::publish_probe(std::array<int, 2> place, std::span<const float> values) const {
  protocol::ProbeState& probe = shared().probe;
  ++probe.revision;
  probe.x = place[0];
  probe.y = place[1];
  probe.channels = static_cast<int>(values.size());
  for (std::size_t i = 0; i < probe.value.size(); ++i)
    probe.value[i] = i < values.size() ? values[i] : 0;
  ++probe.revision;
}

void Connection::send(MessageType type, std::string_view text,
                      const protocol::SnapshotInfo& request, int descriptor) {
  // A job that has ended, or has left a socket full of messages unread, is waiting for none.
  channel_.send({.type = type, .snapshot = request}, text, descriptor);
}

void Connection::send_snapshot(protocol::SnapshotInfo request, const Array& pixels) {
  const tandem::detail::Descriptor file = tandem::detail::make_memory_file(pixels.bytes.size());
  copy_bytes(Mapping(file, pixels.bytes.size()).data(), pixels.bytes);
  request.height = static_cast<std::int32_t>(pixels.shape[0]);
  request.width = static_cast<std::int32_t>(pixels.shape[1]);
  send(MessageType::snapshot, {}, request, file.get());
}

}  // namespace app::live
