#include "ui/server/pages.hpp"

#include <algorithm>
#include <format>

#include "support/errors.hpp"
#include "ui/window/wake.hpp"

namespace app::ui {
namespace {

constexpr std::size_t most_pages = 8;
constexpr std::size_t most_input = 1024;
constexpr std::size_t drops_kept = 4;

/// Tells whether the input is more than the pointer passing over a page.
bool is_deliberate(const protocol::Input& input) {
  if (const auto* pointer = std::get_if<protocol::PointerState>(&input))
    return pointer->buttons != 0 || pointer->wheel_x != 0 || pointer->wheel_y != 0;
  return !std::holds_alternative<protocol::PointerLeft>(input) &&
         !std::holds_alternative<protocol::FocusLost>(input);
}

/// Tells whether the last of the events is only a step on the pointer's way to `next`.
bool ends_in_passing(const std::deque<protocol::Input>& events, const protocol::Input& next) {
  if (events.size() < 2) return false;
  const auto* before = std::get_if<protocol::PointerState>(&events[events.size() - 2]);
  const auto* last = std::get_if<protocol::PointerState>(&events.back());
  const auto* after = std::get_if<protocol::PointerState>(&next);
  return before != nullptr && last != nullptr && after != nullptr &&
         before->buttons == last->buttons && last->buttons == after->buttons &&
         last->wheel_x == 0 && last->wheel_y == 0;
}

}  // namespace

void Pages::converse(WebSocket& socket) {
  Sender sender(socket);
  const std::optional<Place> page = join(sender);
  if (!page) return;
  try {
    std::string message;
    for (WebSocket::Received kind{}; (kind = socket.read(message)) != WebSocket::Received::end;) {
      if (kind == WebSocket::Received::text) {
        receive(*page, protocol::parse(message));
      } else if ((*page)->arriving) {
        receive_file(**page, [&](Uploads& uploads) { uploads.append(message); });
      } else {
        throw InputError("a binary message belongs to no file");
      }
    }
  } catch (const std::exception& error) {
    sender.say("refused", std::format("Tandem closed the connection, because {}.", error.what()));
  }
  leave(*page);
}

std::optional<Pages::Place> Pages::join(Sender& sender) {
  const std::scoped_lock lock(mutex_);
  if (finished_) {
    sender.say("quit");
    return std::nullopt;
  }
  if (pages_.size() == most_pages) {
    sender.say("refused",
               std::format("This window is open in {} other tabs. Close one of them.", most_pages));
    return std::nullopt;
  }
  for (const auto& [type, text] : states_) sender.say(type, text);
  wake_window();
  return pages_.insert(pages_.end(), {sender});
}

void Pages::leave(Place page) {
  const std::scoped_lock lock(mutex_);
  if (last_used_ == &*page) {
    last_used_ = nullptr;
    input_.insert(input_.end(), {protocol::FocusLost{}, protocol::PointerLeft{}});
  }
  pages_.erase(page);
  if (leader() == nullptr) frame_ = nullptr;
  tell_roles();
  left_.notify_all();
  wake_window();
}

void Pages::receive(Place page, const protocol::Message& message) {
  if (const auto* answer = std::get_if<protocol::Acknowledgment>(&message)) {
    page->sender.acknowledge(*answer);
  } else if (const auto* input = std::get_if<protocol::Input>(&message)) {
    const std::scoped_lock lock(mutex_);
    add_input(page, *input);
  } else if (const auto* layout = std::get_if<protocol::Layout>(&message)) {
    const std::scoped_lock lock(mutex_);
    set_layout(page, *layout);
  } else if (const auto* upload = std::get_if<protocol::Upload>(&message)) {
    receive_file(*page, [&](Uploads& uploads) { uploads.add(upload->name); });
  } else if (const auto* drop = std::get_if<protocol::Drop>(&message)) {
    finish_drop(*page, drop->complete);
  } else {
    page->sender.say("pong");
  }
}

void Pages::receive_file(Page& page, const std::function<void(Uploads&)>& step) try {
  if (!page.arriving) page.arriving = std::make_unique<Uploads>();
  if (*page.arriving) step(**page.arriving);
} catch (const std::exception& error) {
  page.arriving = nullptr;
  page.sender.say("problem", std::format("The files were not opened: {}.", error.what()));
}

void Pages::finish_drop(Page& page, bool complete) {
  receive_file(page, &Uploads::finish);
  std::unique_ptr<Uploads> uploads = std::exchange(page.arriving, std::nullopt).value_or(nullptr);
  if (!uploads || !complete) return;
  const std::scoped_lock lock(mutex_);
  dropped_ = uploads->paths();
  drops_.push_back(std::move(uploads));
  if (drops_.size() > drops_kept) drops_.pop_front();
  wake_window();
}

void Pages::set_layout(Place page, const protocol::Layout& layout) {
  page->layout = layout;
  if (layout.visible) lead(page);
  if (leader() == nullptr) frame_ = nullptr;
  // A frame of another size would only flash up before the right one.
  const bool fits =
      frame_ && frame_->width() == layout.size.width && frame_->height() == layout.size.height;
  page->sender.show(layout.visible && fits ? frame_ : nullptr);
  tell_roles();
  wake_window();
}

void Pages::add_input(Place page, protocol::Input input) {
  if (leader() != &*page && last_used_ != &*page && !is_deliberate(input)) return;
  if (leader() != &*page && is_deliberate(input)) {
    lead(page);
    tell_roles();
  }
  const Page* before = std::exchange(last_used_, &*page);
  if (before != nullptr && before != last_used_) input_.emplace_back(protocol::FocusLost{});
  if (ends_in_passing(input_, input)) input_.pop_back();
  if (input_.size() >= most_input) {
    // The window is stuck or flooded. What is lost may release a key, so all of them are released.
    input_.resize(most_input);
    input = protocol::FocusLost{};
  }
  input_.push_back(std::move(input));
  wake_window();
}

void Pages::lead(Place page) { pages_.splice(pages_.begin(), pages_, page); }

const Pages::Page* Pages::leader() const {
  const auto page =
      std::ranges::find_if(pages_, [](const Page& each) { return each.layout.visible; });
  return page == pages_.end() ? nullptr : &*page;
}

void Pages::tell_roles() const {
  for (const Page& page : pages_) {
    if (page.layout.visible) page.sender.say("role", &page == leader() ? "leader" : "follower");
  }
}

bool Pages::any() const {
  const std::scoped_lock lock(mutex_);
  return !pages_.empty();
}

std::optional<protocol::Layout> Pages::layout() const {
  const std::scoped_lock lock(mutex_);
  const Page* page = leader();
  return page != nullptr ? std::optional(page->layout) : std::nullopt;
}

bool Pages::has_input() const {
  const std::scoped_lock lock(mutex_);
  return !input_.empty();
}

std::deque<protocol::Input> Pages::take_input() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(input_, {});
}

std::vector<std::filesystem::path> Pages::take_dropped() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(dropped_, {});
}

void Pages::show(const SharedFrame& frame) {
  const std::scoped_lock lock(mutex_);
  frame_ = leader() != nullptr ? frame : nullptr;
  for (const Page& page : pages_) {
    if (page.layout.visible) page.sender.show(frame);
  }
}

void Pages::set(const std::string& type, const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(states_[type], text) == text) return;
  for (const Page& page : pages_) page.sender.say(type, text);
}

bool Pages::say(const std::string& type, const std::string& text) {
  const std::scoped_lock lock(mutex_);
  const Page* page = leader();
  if (page != nullptr) page->sender.say(type, text);
  return page != nullptr;
}

bool Pages::download(std::string name, std::string contents) {
  const std::scoped_lock lock(mutex_);
  const Page* page = leader();
  return page != nullptr && page->sender.download(std::move(name), std::move(contents));
}

void Pages::finish() {
  std::unique_lock lock(mutex_);
  if (std::exchange(finished_, true)) return;
  for (const Page& page : pages_) page.sender.say("quit");
  left_.wait_for(lock, std::chrono::milliseconds(500), [&] { return pages_.empty(); });
  drops_.clear();
}

}  // namespace app::ui
