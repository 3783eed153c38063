#pragma once

#include <functional>
#include <memory>

#include "ui/server/address.hpp"

namespace app::ui {

/// One WebSocket. One thread may read while another sends.
class WebSocket {
 public:
  enum class Received { end, text, binary };

  virtual ~WebSocket() = default;

  /// Waits for a message. One that is too long, or that breaks the protocol, is the end.
  virtual Received read(std::string& message) = 0;
  /// These two return false if the other side is gone, or has long stopped reading.
  virtual bool send_text(const std::string& text) = 0;
  virtual bool send_binary(std::string_view bytes) = 0;
  /// Makes every call above return at once, on any thread.
  virtual void cut() = 0;
};

/// Serves the page and its WebSocket on the loopback interface, to requests that have the token.
/// Each connection has a thread of its own.
class HttpServer {
 public:
  /// `converse` is given each WebSocket, which closes when it returns. If the port is 0 or cannot
  /// be had, the server takes another.
  HttpServer(Address address, std::function<void(WebSocket&)> converse);
  /// Cuts every connection, and waits for its thread.
  ~HttpServer();

  [[nodiscard]] const Address& address() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace app::ui
