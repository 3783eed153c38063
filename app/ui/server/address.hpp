#pragma once

#include <cstdint>
#include <string>

namespace app::ui {

/// This is the only interface that the server listens on.
inline constexpr const char* loopback = "127.0.0.1";

/// Where the page is, and the secret that opens it.
struct Address {
  std::uint16_t port = 0;
  std::string token;

  [[nodiscard]] std::string url() const;
  /// Reverses url().
  static Address parse(const std::string& url);
};

/// Returns 128 bits from the system's secure generator, as hexadecimal digits.
std::string random_token();

/// Compares in a time that does not tell how much of `given` is right.
bool is_same_token(std::string_view given, std::string_view expected);

/// Tells whether a page from `origin` was served by `host`. Both are HTTP headers, and a browser
/// fills them from the address that it sees, so they also agree through a forwarded port.
bool is_same_origin(std::string_view origin, std::string_view host);

}  // namespace app::ui
