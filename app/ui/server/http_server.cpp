#include "ui/server/http_server.hpp"

#define CPPHTTPLIB_WEBSOCKET_MAX_PAYLOAD_LENGTH 65536
#define CPPHTTPLIB_WEBSOCKET_CLOSE_TIMEOUT_SECOND 1
// A browser answers the pings that go out every 30 seconds, so a longer silence is a dead link.
#define CPPHTTPLIB_WEBSOCKET_READ_TIMEOUT_SECOND 75
#define CPPHTTPLIB_LISTEN_BACKLOG 128
#include <httplib.h>

#include <format>
#include <future>
#include <list>
#include <ranges>

#include "support/descriptor.hpp"
#include "support/embedded.hpp"

namespace app::ui {
namespace {

constexpr std::size_t most_connections = 64;
/// Beyond this, the oldest one that has not shown the token makes way for a new one.
constexpr std::size_t most_unproven_connections = 32;
constexpr std::size_t longest_request = 64 << 10;
constexpr time_t request_timeout_seconds = 5;
constexpr time_t write_timeout_seconds = 15;
constexpr int ports_tried = 20;

/// Replaces the library's stream, whose short reads and writes its WebSocket takes for errors or
/// for complete ones. It also bounds the size of a request.
class Connection final : public httplib::Stream {
 public:
  explicit Connection(socket_t socket) : socket_(socket) {}

  ssize_t read(char* bytes, std::size_t size) override {
    bytes_read_ += size;
    if (!proven && bytes_read_ > longest_request) return -1;
    return repeat(size,
                  [&](std::size_t done) { return recv(socket_, bytes + done, size - done, 0); });
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    return repeat(size, [&](std::size_t done) {
      return send(socket_, bytes + done, size - done, MSG_NOSIGNAL);
    });
  }
  void set_read_timeout(time_t seconds, time_t microseconds) override {
    const timeval timeout{seconds, microseconds};
    if (setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)) != 0) cut();
  }
  /// This fails only if the other side has gone already.
  void cut() const { static_cast<void>(shutdown(socket_, SHUT_RDWR)); }

  // The socket blocks, with the timeouts that the library gave it.
  [[nodiscard]] bool is_readable() const override { return false; }
  [[nodiscard]] bool wait_readable() const override { return true; }
  [[nodiscard]] bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_; }
  [[nodiscard]] time_t duration() const override { return 0; }

  /// Is set once the connection has become a WebSocket, which takes the token.
  std::atomic<bool> proven = false;

 private:
  static ssize_t repeat(std::size_t size, const auto& transfer) {
    for (std::size_t done = 0; done < size;) {
      const ssize_t count = transfer(done);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return -1;
      done += static_cast<std::size_t>(count);
    }
    return static_cast<ssize_t>(size);
  }

  socket_t socket_;
  std::size_t bytes_read_ = 0;
};

/// The library gives its handlers no connection, but it calls them on the connection's thread.
thread_local Connection* this_connection = nullptr;

class OpenWebSocket final : public WebSocket {
 public:
  OpenWebSocket(httplib::ws::WebSocket& socket, const Connection& connection)
      : socket_(socket), connection_(connection) {}

  Received read(std::string& message) override {
    const httplib::ws::ReadResult result = socket_.read(message);
    if (result == httplib::ws::Fail) return Received::end;
    return result == httplib::ws::Text ? Received::text : Received::binary;
  }
  bool send_text(const std::string& text) override { return socket_.send(text); }
  bool send_binary(std::string_view bytes) override {
    return socket_.send(bytes.data(), bytes.size());
  }
  void cut() override { connection_.cut(); }

 private:
  httplib::ws::WebSocket& socket_;
  const Connection& connection_;
};

/// In the library's pool, a request could wait behind a WebSocket for as long as that is open.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> work) override try {
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (threads_.size() >= most_connections) return false;
    threads_.push_back(std::async(std::launch::async, std::move(work)));
    return true;
  } catch (const std::system_error&) {
    return false;  // The user may have no more threads.
  }
  void shutdown() override { threads_.clear(); }

 private:
  std::list<std::future<void>> threads_;
};

/// Returns the page, with its style and its script inside it.
std::string whole_page(const std::string& nonce) {
  const auto file = [](std::string_view name) {
    return embedded_files().at(std::format("app/ui/server/page/{}", name));
  };
  std::string page(file("index.html"));
  const auto replace = [&](std::string_view link, const char* tag, const char* attributes,
                           std::string_view name) {
    page.replace(
        page.find(link), link.size(),
        std::format("<{0} nonce=\"{1}\"{2}>\n{3}</{0}>", tag, nonce, attributes, file(name)));
  };
  replace(R"(<link rel="stylesheet" href="page.css">)", "style", "", "page.css");
  replace(R"(<script type="module" src="page.js"></script>)", "script", R"( type="module")",
          "page.js");
  return page;
}

void refuse(httplib::Response& response, const char* reason) {
  response.status = httplib::StatusCode::Forbidden_403;
  response.set_content(reason, "text/plain; charset=utf-8");
}

}  // namespace

class HttpServer::Implementation final : private httplib::Server {
 public:
  Implementation(Address wanted, std::function<void(ui::WebSocket&)> converse)
      : address(std::move(wanted)) {
    new_task_queue = [] { return new ThreadPerConnection; };
    set_tcp_nodelay(true);
    set_read_timeout(request_timeout_seconds);
    set_write_timeout(write_timeout_seconds);
    set_payload_max_length(longest_request);
    // The library's own choice, SO_REUSEPORT, would let two servers share a port.
    set_socket_options(
        [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    add_guards();
    add_routes(std::move(converse));
    take_port();
    listener_ = std::jthread([this] { listen_after_bind(); });
    wait_until_ready();
  }

  ~Implementation() override {
    stop();
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    for (const Connection& connection : connections_) connection.cut();
  }

  Address address;

 private:
  /// Returns whether it has refused the request.
  bool refuse_without_token(const httplib::Request& request, httplib::Response& response) const {
    if (is_same_token(request.get_param_value("token"), address.token)) return false;
    refuse(response,
           "Open the whole address that Tandem printed when it started, with its token.\n");
    return true;
  }

  void add_guards() {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (refuse_without_token(request, response)) return HandlerResponse::Handled;
      // Only browsers send an origin, and no page can stop them.
      if (!request.has_header("Origin") ||
          is_same_origin(request.get_header_value("Origin"), request.get_header_value("Host")))
        return HandlerResponse::Unhandled;
      refuse(response, "Tandem answers only its own page.\n");
      return HandlerResponse::Handled;
    });
    // The library refuses some malformed requests before it routes them.
    set_error_handler([this](const httplib::Request& request, httplib::Response& response) {
      refuse_without_token(request, response);
    });
  }

  void add_routes(std::function<void(ui::WebSocket&)> converse) {
    const std::string nonce = random_token();
    set_default_headers(
        {{"Content-Security-Policy",
          std::format("default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; "
                      "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
                      "frame-ancestors 'none'",
                      nonce)},
         {"Cache-Control", "no-store"},
         {"Referrer-Policy", "no-referrer"},
         {"X-Content-Type-Options", "nosniff"}});
    Get("/", [page = whole_page(nonce)](const httplib::Request&, httplib::Response& response) {
      response.set_content(page, "text/html; charset=utf-8");
    });
    WebSocket("/stream", [converse = std::move(converse)](const httplib::Request&,
                                                          httplib::ws::WebSocket& socket) {
      this_connection->proven = true;
      OpenWebSocket open(socket, *this_connection);
      converse(open);
    });
  }

  void take_port() {
    const int last = address.port == 0 ? 0 : std::min(address.port + ports_tried, 65536);
    for (int port = address.port; port < last; ++port) {
      if (bind_to_port(loopback, port)) {
        address.port = static_cast<std::uint16_t>(port);
        return;
      }
      stop();  // After a failure, the library binds again only once it has been stopped.
    }
    const int port = bind_to_any_port(loopback);
    if (port < 0) throw std::runtime_error(std::format("no port on {} can be opened", loopback));
    address.port = static_cast<std::uint16_t>(port);
  }

  std::list<Connection>::iterator admit(socket_t socket) {
    const std::scoped_lock lock(mutex_);
    std::size_t unproven = 1;
    for (const Connection& other : std::views::reverse(connections_)) {
      if (!other.proven && ++unproven > most_unproven_connections) other.cut();
    }
    const auto connection = connections_.emplace(connections_.end(), socket);
    if (stopping_) connection->cut();
    return connection;
  }

  /// Answers one request, and closes the connection.
  bool process_and_close_socket(socket_t socket) override {
    const Descriptor owner(socket);
    const auto connection = admit(socket);
    const httplib::detail::scope_exit forget([&] {
      const std::scoped_lock lock(mutex_);
      connections_.erase(connection);
    });
    this_connection = &*connection;
    bool closed = false;
    return process_request(*connection, loopback, 0, loopback, address.port, true, closed, nullptr);
  }

  std::mutex mutex_;
  /// The oldest comes first.
  std::list<Connection> connections_;
  bool stopping_ = false;
  std::jthread listener_;
};

HttpServer::HttpServer(Address address, std::function<void(WebSocket&)> converse)
    : implementation_(std::make_unique<Implementation>(std::move(address), std::move(converse))) {}

HttpServer::~HttpServer() = default;

const Address& HttpServer::address() const { return implementation_->address; }

}  // namespace app::ui
