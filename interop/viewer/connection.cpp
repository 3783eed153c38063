#include "connection.hpp"

#include "core/cuda_driver.hpp"
#include "core/fail.hpp"
#include "request.hpp"

namespace tandem::viewer {
namespace {

using enum protocol::MessageType;

protocol::OpenInfo to_open_info(const ViewerOptions& options) {
  if (options.width <= 0 || options.height <= 0)
    detail::fail(ErrorCode::invalid_argument, "ViewerOptions needs a width and height above 0");
  if (!std::in_range<std::uint16_t>(options.port))
    detail::fail(ErrorCode::invalid_argument, "a port is from 0 to 65535, not {}", options.port);
  protocol::OpenInfo info{.width = options.width,
                          .height = options.height,
                          .paced = options.vsync,
                          .may_use_window = options.serve != Serve::always,
                          .may_serve = options.serve != Serve::never,
                          .port = static_cast<std::uint16_t>(options.port)};
  if (!options.backend.empty()) info.backend = to_name(options.backend, "a backend's name");
  if (options.device) info.preferred_device = detail::uuid_of(*options.device);
  return info;
}

}  // namespace

Connection::Connection(const std::string& program, std::pair<detail::Channel, detail::Channel> ends)
    : channel_(std::move(ends.first)),
      close_on_fork_(channel_.descriptor()),
      process_(program, ends.second.descriptor()) {}

Connection::Connection(const std::string& program, const std::string& title,
                       const ViewerOptions& options)
    : Connection(program, detail::Channel::make_pair()) {
  const detail::Descriptor file = detail::make_memory_file(sizeof(protocol::SharedState));
  shared_ = detail::Mapping(file, sizeof(protocol::SharedState));
  answers_.try_emplace(0);
  // This fails only if the viewer has ended, which the next exchange finds.
  channel_.send({.type = open, .open = to_open_info(options)}, title, file.get());
}

bool Connection::exchange() {
  while (is_open()) {
    std::optional<detail::Message> message = channel_.receive();
    if (!message) {
      has_failed_ = channel_.has_ended();
      break;
    }
    const protocol::MessageType type = message->header.type;
    closed_ = type == closed;
    if (type != ready && type != snapshot && type != error) continue;
    if (const auto asked = answers_.find(message->header.snapshot.request); asked != answers_.end())
      asked->second = std::move(message);
  }
  std::erase_if(unsent_, [&](const detail::Message& message) {
    return !is_open() || channel_.send(message.header, {}, message.descriptor.get());
  });
  if (!is_open()) process_.exits_within({});
  return is_open();
}

std::string Connection::failure() { return has_failed_ ? process_.describe_exit() : ""; }

void Connection::announce(const protocol::MemoryInfo& info, detail::Descriptor descriptor) {
  std::erase_if(unsent_, [&](const detail::Message& message) {
    const protocol::MemoryInfo& old = message.header.memory;
    return old.view == info.view && old.slot == info.slot && old.part == info.part &&
           old.location == info.location;
  });
  const protocol::Header header{.type = memory, .memory = info};
  if (!channel_.send(header, {}, descriptor.get()))
    unsent_.push_back({header, {}, std::move(descriptor)});
}

void Connection::wake_viewer() {
  // If the socket is full, the viewer has a reason to wake already.
  if (shared().viewer_sleeps.exchange(false)) channel_.send({.type = wake});
}

bool Connection::request_snapshot(const protocol::SnapshotInfo& info) {
  answers_.try_emplace(info.request);
  return channel_.send({.type = snapshot_request, .snapshot = info});
}

std::optional<detail::Message> Connection::take_answer(std::uint64_t request) {
  const auto asked = answers_.find(request);
  if (asked == answers_.end() || !asked->second) return std::nullopt;
  return std::move(answers_.extract(asked).mapped());
}

void Connection::close() noexcept {
  try {
    if (is_open()) channel_.send({.type = protocol::MessageType::close});
  } catch (const Error&) {
    has_failed_ = true;  // The viewer is killed instead.
  }
  closed_ = true;
  unsent_.clear();
  process_.end();
}

void Connection::detach() {
  if (!exchange()) return;
  closed_ = true;
  unsent_.clear();
  channel_.shut_down();
  process_.detach();
}

}  // namespace tandem::viewer
