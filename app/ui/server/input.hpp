#pragma once

#include <imgui.h>

#include <deque>
#include <functional>
#include <set>

#include "ui/server/protocol.hpp"

namespace app::ui {

/// Passes a page's input to Dear ImGui.
class InputFeeder {
 public:
  /// Passes on as many of the events as one frame can take. It calls `take` for more only once it
  /// has none left.
  void feed(const std::function<std::deque<protocol::Input>()>& take);
  /// Tells whether any event has yet to take effect.
  [[nodiscard]] bool busy() const;
  /// Returns what was last pasted.
  [[nodiscard]] const std::string& clipboard() const { return clipboard_; }

 private:
  void apply(const protocol::PointerState& pointer);
  void apply(const protocol::Key& key);
  void apply(const protocol::Paste& paste);
  void apply(protocol::FocusLost /*event*/);
  static void apply(protocol::PointerLeft /*event*/);
  static void apply(const protocol::Text& text);
  /// Moves the pointer, and tells whether its buttons must wait until that has had a frame.
  [[nodiscard]] bool moves_first(const protocol::Input& input) const;
  void set_buttons(unsigned buttons);
  void set_key(ImGuiKey key, bool down);

  std::deque<protocol::Input> waiting_;
  unsigned buttons_ = 0;
  std::set<ImGuiKey> held_;
  std::string clipboard_;
};

/// Returns the CSS name of the cursor that Dear ImGui wants.
const char* wanted_cursor();

}  // namespace app::ui
