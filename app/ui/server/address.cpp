#include "ui/server/address.hpp"

#include <unistd.h>

#include <array>
#include <format>

#include "support/descriptor.hpp"

namespace app::ui {

std::string Address::url() const {
  return std::format("http://{}:{}/?token={}", loopback, port, token);
}

Address Address::parse(const std::string& url) {
  return {static_cast<std::uint16_t>(std::stoul(url.substr(url.rfind(':') + 1))),
          url.substr(url.rfind('=') + 1)};
}

std::string random_token() {
  std::array<std::uint64_t, 2> bits{};
  check_errno(getentropy(bits.data(), sizeof(bits)) == 0, "the system gives no random numbers");
  return std::format("{:016x}{:016x}", bits[0], bits[1]);
}

bool is_same_token(std::string_view given, std::string_view expected) {
  if (given.size() != expected.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < given.size(); ++i) difference |= given[i] ^ expected[i];
  return difference == 0;
}

bool is_same_origin(std::string_view origin, std::string_view host) {
  return !host.empty() &&
         (origin == std::format("http://{}", host) || origin == std::format("https://{}", host));
}

}  // namespace app::ui
