#pragma once

#include <imgui.h>

#include <set>

#include "ui/server/protocol.hpp"

namespace app::ui {

/// Passes a page's input to Dear ImGui.
class InputFeeder {
 public:
  void feed(const protocol::Input& input) { std::visit(*this, input); }
  /// Returns what was last pasted.
  [[nodiscard]] const std::string& clipboard() const { return clipboard_; }

  void operator()(const protocol::PointerState& pointer);
  void operator()(protocol::PointerLeft /*event*/);
  void operator()(const protocol::Key& key);
  void operator()(const protocol::Text& text);
  void operator()(const protocol::Paste& paste);
  void operator()(protocol::FocusLost /*event*/);

 private:
  void set_key(ImGuiKey key, bool down);

  std::set<ImGuiKey> held_;
  std::string clipboard_;
};

/// Returns the CSS name of the cursor that Dear ImGui wants.
const char* wanted_cursor();

}  // namespace app::ui
