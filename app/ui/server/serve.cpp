#include "ui/server/serve.hpp"

#include <imgui_internal.h>
#include <pwd.h>
#include <unistd.h>

#include <format>
#include <iostream>

#include "ui/server/input.hpp"
#include "ui/server/pages.hpp"
#include "ui/server/read_back.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {
namespace {

/// This is a little shorter than a refresh at 60 Hz, so that every refresh has a new frame.
constexpr std::chrono::milliseconds frame_period(16);
constexpr std::chrono::microseconds poll_period(250);

class Browser final : public Platform {
 public:
  Browser(Address address, Extent size)
      : layout_(protocol::within_limits(size.width, size.height, 1)),
        server_(std::move(address), [this](WebSocket& socket) { pages_.converse(socket); }) {}
  ~Browser() override { pages_.finish(); }

  [[nodiscard]] const Address& address() const { return server_.address(); }

  DeviceOptions attach(DeviceOptions options) override { return options; }

  std::unique_ptr<Presenter> make_presenter(Backend& backend, Devices& devices) override {
    const Backend::Graphics graphics = backend.graphics();
    if (const auto* renderer = std::get_if<vulkan::Renderer*>(&graphics))
      return make_offscreen_presenter(*this, **renderer, read_back_);
    return make_offscreen_presenter(*this, devices.window_gl(), read_back_);
  }

  void poll_events() override { layout_ = pages_.layout().value_or(layout_); }

  void wait_for_events(std::optional<Clock::time_point> deadline) override {
    send_frame();
    // The page must end on the last frame, so one that it did not get is drawn again.
    if (!read_back_.wanted && !hidden())
      deadline = std::min(deadline.value_or(Clock::time_point::max()), last_read_ + frame_period);
    if (!std::exchange(woken_, false) && (hidden() || !input_is_waiting()))
      sleep_until_woken(deadline);
    poll_events();
  }

  [[nodiscard]] bool hidden() override { return !pages_.layout(); }
  [[nodiscard]] bool attended() const override { return pages_.any(); }
  void finish() override { pages_.finish(); }
  [[nodiscard]] std::string url() const override { return address().url(); }

  [[nodiscard]] float content_scale() const override { return layout_.pixel_ratio; }
  void set_title(const std::string& title) override { pages_.set("title", title); }
  void resize(Extent size) override {
    if (hidden()) layout_ = protocol::within_limits(size.width, size.height, 1);
  }
  void toggle_full_screen() override { pages_.say("fullscreen"); }

  std::vector<std::filesystem::path> take_dropped() override { return pages_.take_dropped(); }

  std::string save(const std::string& stem, const std::string& extension,
                   std::string contents) override {
    const std::string name = stem + extension;
    if (!pages_.download(name, std::move(contents)))
      throw std::runtime_error(name +
                               " was not saved: the browser is gone, or busy with other downloads");
    return "Sent " + name + " to your browser";
  }

 private:
  static Browser& of(ImGuiContext* context) {
    return *static_cast<Browser*>(context->PlatformIO.Platform_ClipboardUserData);
  }

  void connect_imgui(Api /*api*/) override {
    ImGuiPlatformIO& io = ImGui::GetPlatformIO();
    io.Platform_ClipboardUserData = this;
    io.Platform_GetClipboardTextFn = [](ImGuiContext* context) {
      return of(context).feeder_.clipboard().c_str();
    };
    io.Platform_SetClipboardTextFn = [](ImGuiContext* context, const char* text) {
      of(context).pages_.say("clipboard", text);
    };
    // What the user did just after switching backend must not be lost with the old presenter.
    ImGui::GetCurrentContext()->InputEventsQueue.swap(unread_events_);
    unread_events_.clear();
  }

  void disconnect_imgui() override {
    ImGui::GetCurrentContext()->InputEventsQueue.swap(unread_events_);
  }

  void begin_frame() override {
    began_ = Clock::now();
    frame_due_ = std::max(frame_due_, began_);
    ImGui::GetIO().DisplaySize = {static_cast<float>(layout_.size.width),
                                  static_cast<float>(layout_.size.height)};
    feeder_.feed([this] { return pages_.take_input(); });
    drawn_size_ = layout_.size;
  }

  void present(bool vsync, const std::function<bool(bool)>& draw) override {
    // If the last frame is still on the device, that now has this one to go on with.
    send_frame();
    read_back_.size = drawn_size_;
    read_back_.wanted = !hidden() && (vsync || began_ - last_read_ >= frame_period);
    if (read_back_.wanted) last_read_ = began_;
    draw(false);
    pages_.set("cursor", wanted_cursor());
    if (vsync && read_back_.wanted) wait_for_next_frame();
  }

  void send_frame() {
    const SharedFrame frame = read_back_.take();
    if (!frame) return;
    pages_.show(frame);
    is_slow_ = Clock::now() - last_read_ > frame_period * 3 / 2;
  }

  /// Sends the frame as soon as the device has finished it, but does not wait for that beyond the
  /// next one's time. Input starts the next one early, which leaves the average rate as it is.
  void wait_for_next_frame() {
    // Beginning a frame ahead would gain a slow scene little, and double its delay.
    if (is_slow_) send_frame();
    const Clock::time_point earliest = std::exchange(frame_due_, frame_due_ + frame_period);
    for (;;) {
      if (read_back_.ready()) send_frame();
      const Clock::time_point now = Clock::now();
      const Clock::time_point start =
          !read_back_.pending() && input_is_waiting() ? earliest : frame_due_;
      if (now >= start) return;
      woken_ |= sleep_until_woken(read_back_.pending() ? now + poll_period : start);
    }
  }

  [[nodiscard]] bool input_is_waiting() const { return pages_.has_input() || feeder_.busy(); }

  protocol::Layout layout_;
  Extent drawn_size_;
  InputFeeder feeder_;
  ImVector<ImGuiInputEvent> unread_events_;
  ReadBack read_back_;
  Clock::time_point frame_due_;
  /// These are the beginnings of the current frame, and of the last one that was read back.
  Clock::time_point began_;
  Clock::time_point last_read_;
  bool is_slow_ = false;
  /// Tells whether the wait between two frames took a call of wake_window() that was not for it.
  bool woken_ = false;
  Pages pages_;
  /// This is last, since its threads use the pages.
  HttpServer server_;
};

std::string user_at_host() {
  std::array<char, 256> host{};
  const passwd* user = getpwuid(geteuid());
  return std::format("{}@{}", user != nullptr ? user->pw_name : "USER",
                     gethostname(host.data(), host.size() - 1) == 0 ? host.data() : "HOST");
}

}  // namespace

std::shared_ptr<Platform> serve(const ServeOptions& options) {
  const Address wanted = options.previous_url.empty() ? Address{options.port, random_token()}
                                                      : Address::parse(options.previous_url);
  auto browser = std::make_shared<Browser>(wanted, options.size);
  if (wanted.port != 0 && browser->address().port != wanted.port) {
    std::cerr << std::format("tandem: port {} is taken or forbidden, so the window is on port {}\n",
                             wanted.port, browser->address().port);
  }
  return browser;
}

std::string how_to_connect(const std::string& url) {
  return std::format(
      "Open the address in a browser. From another computer, first forward its port there:\n"
      "    ssh -N -L {0}:{1}:{0} {2}\n"
      "Keep the address to yourself: whoever has it can run kernels as you.\n",
      Address::parse(url).port, loopback, user_at_host());
}

}  // namespace app::ui
