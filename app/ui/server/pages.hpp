#pragma once

#include <list>

#include "ui/server/sender.hpp"
#include "ui/server/uploads.hpp"

namespace app::ui {

/// Joins the window's thread with the open pages, which all show the same picture. The *leading*
/// page is the visible one that was last opened, resized or used, and it sets the picture's size.
class Pages {
 public:
  /// Serves one page on the calling thread, until it leaves.
  void converse(WebSocket& socket);

  [[nodiscard]] bool any() const;
  /// Returns the leading page's layout, or nothing if no page is visible.
  [[nodiscard]] std::optional<protocol::Layout> layout() const;
  [[nodiscard]] bool has_input() const;
  std::deque<protocol::Input> take_input();
  std::vector<std::filesystem::path> take_dropped();

  void show(const SharedFrame& frame);
  /// Tells every page, now and when one opens, about a lasting state such as the title.
  void set(const std::string& type, const std::string& text);
  /// These two reach the leading page, and return whether they did.
  bool say(const std::string& type, const std::string& text = "");
  bool download(std::string name, std::string contents);

  /// Tells the pages that the program has ended, and gives them a moment to leave.
  void finish();

 private:
  struct Page {
    Sender& sender;
    protocol::Layout layout{.visible = false};
    /// Only the page's own thread uses this. It is null after a failure, until the next drop.
    std::optional<std::unique_ptr<Uploads>> arriving;
  };
  using Place = std::list<Page>::iterator;

  std::optional<Place> join(Sender& sender);
  void leave(Place page);
  void receive(Place page, const protocol::Message& message);
  void receive_file(Page& page, const std::function<void(Uploads&)>& step);
  void finish_drop(Page& page, bool complete);

  // These need the lock.
  void set_layout(Place page, const protocol::Layout& layout);
  void add_input(Place page, protocol::Input input);
  void lead(Place page);
  [[nodiscard]] const Page* leader() const;
  void tell_roles() const;

  mutable std::mutex mutex_;
  std::condition_variable left_;
  /// The page that was used last comes first.
  std::list<Page> pages_;
  std::deque<protocol::Input> input_;
  /// This is the page whose keys and buttons may be down.
  const Page* last_used_ = nullptr;
  std::map<std::string, std::string> states_;
  /// This is null while no page is visible, since it would grow stale.
  SharedFrame frame_;
  /// The files of the latest few drops stay, since the window may still be showing them.
  std::deque<std::unique_ptr<Uploads>> drops_;
  std::vector<std::filesystem::path> dropped_;
  bool finished_ = false;
};

}  // namespace app::ui
