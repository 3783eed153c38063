#include <tandem/detail/viewer_channel.hpp>

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "core/fail.hpp"

namespace tandem::detail {
namespace {

[[noreturn]] void fail_to(std::string_view action) {
  fail(ErrorCode::no_window, "the viewer cannot {}: {}", action,
       std::generic_category().message(errno));
}

/// Has room for one descriptor.
struct alignas(cmsghdr) Attachment {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

}  // namespace

Descriptor make_memory_file(std::size_t size) {
  Descriptor file(memfd_create("tandem-viewer", MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), static_cast<off_t>(size)) != 0)
    fail_to(std::format("make {} bytes of shared memory", size));
  return file;
}

Mapping::Mapping(const Descriptor& file, std::size_t size) : size_(size) {
  struct stat facts{};
  if (fstat(file.get(), &facts) != 0) fail_to("examine its shared memory");
  if (std::cmp_less(facts.st_size, size))
    fail(ErrorCode::no_window, "the viewer's shared memory has less than {} bytes", size);
  void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (address == MAP_FAILED) fail_to(std::format("map {} bytes of shared memory", size));
  data_ = static_cast<std::byte*>(address);
}

Mapping::~Mapping() {
  if (data_ != nullptr) munmap(data_, size_);
}

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_to("make a socket");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::send(const protocol::Header& header, std::string_view text, int descriptor) {
  std::array<iovec, 2> pieces{
      {{const_cast<protocol::Header*>(&header), sizeof header},
       {const_cast<char*>(text.data()), std::min(text.size(), longest_text)}}};
  msghdr packet{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
  Attachment attachment;
  if (descriptor >= 0) {
    packet.msg_control = &attachment;
    packet.msg_controllen = sizeof attachment;
    cmsghdr* rights = CMSG_FIRSTHDR(&packet);
    *rights = {
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof(int));
  }
  if (sendmsg(socket_.get(), &packet, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) return true;
  // ETOOMANYREFS means that too many descriptors are on their way.
  if (errno == EAGAIN || errno == EPIPE || errno == ECONNRESET || errno == ETOOMANYREFS)
    return false;
  fail_to("send a message");
}

std::optional<Message> Channel::receive() {
  Message message;
  std::array<char, longest_text> text;
  std::array<iovec, 2> pieces{
      {{&message.header, sizeof message.header}, {text.data(), text.size()}}};
  Attachment attachment;
  msghdr packet{.msg_iov = pieces.data(),
                .msg_iovlen = pieces.size(),
                .msg_control = &attachment,
                .msg_controllen = sizeof attachment};
  const auto read = [&] {
    return recvmsg(socket_.get(), &packet, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  };
  ssize_t size = read();
  // An end that closes with messages unread is reported once, ahead of what it had sent.
  if (size < 0 && errno == ECONNRESET) size = read();
  if (size < 0 && errno == EAGAIN) return std::nullopt;
  if (size < 0 && errno != ECONNRESET) fail_to("receive a message");
  if (size <= 0) {
    ended_ = true;
    return std::nullopt;
  }
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&packet); rights && rights->cmsg_type == SCM_RIGHTS) {
    int descriptor = -1;
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof(int));
    message.descriptor = Descriptor(descriptor);
  }
  if (std::cmp_less(size, sizeof message.header) ||
      message.header.protocol_version != protocol::version) {
    fail(ErrorCode::no_window,
         "the tandem program and this program's library come from different releases; "
         "install both from the same one");
  }
  message.text.assign(text.data(), static_cast<std::size_t>(size) - sizeof message.header);
  return message;
}

bool Channel::wait(std::chrono::milliseconds timeout) const {
  pollfd watched{.fd = socket_.get(), .events = POLLIN};
  const int ready = poll(&watched, 1, static_cast<int>(timeout.count()));
  if (ready < 0 && errno != EINTR) fail_to("wait for a message");
  return ready > 0;
}

void Channel::shut_down() {
  if (shutdown(socket_.get(), SHUT_RDWR) != 0) fail_to("disconnect");
}

bool Channel::is_drained() const {
  int unread = 0;
  return ioctl(socket_.get(), SIOCOUTQ, &unread) == 0 && unread == 0;
}

}  // namespace tandem::detail
