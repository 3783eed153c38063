#include "ui/server/input.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cfloat>

namespace app::ui {
namespace {

/// Dear ImGui spreads input over several frames, and its queue has no bound of its own.
constexpr int most_events_in_imgui = 256;

const ImVector<ImGuiInputEvent>& imgui_queue() {
  return ImGui::GetCurrentContext()->InputEventsQueue;
}

void move_to(const protocol::PointerState& pointer) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddMousePosEvent(pointer.x * io.DisplaySize.x, pointer.y * io.DisplaySize.y);
}

struct Modifier {
  ImGuiKey flag;
  ImGuiKey left;
  ImGuiKey right;
};

constexpr std::array<Modifier, 3> modifiers{
    {{ImGuiMod_Ctrl, ImGuiKey_LeftCtrl, ImGuiKey_RightCtrl},
     {ImGuiMod_Shift, ImGuiKey_LeftShift, ImGuiKey_RightShift},
     {ImGuiMod_Alt, ImGuiKey_LeftAlt, ImGuiKey_RightAlt}}};

}  // namespace

void InputFeeder::feed(const std::function<std::deque<protocol::Input>()>& take) {
  if (waiting_.empty()) waiting_ = take();
  while (!waiting_.empty() && imgui_queue().Size < most_events_in_imgui &&
         !moves_first(waiting_.front())) {
    std::visit([this](const auto& event) { this->apply(event); }, waiting_.front());
    waiting_.pop_front();
  }
}

bool InputFeeder::busy() const { return !waiting_.empty() || !imgui_queue().empty(); }

// A link delivers in bursts, and Dear ImGui ignores the part of a drag that comes with its end.
bool InputFeeder::moves_first(const protocol::Input& input) const {
  const auto* pointer = std::get_if<protocol::PointerState>(&input);
  if (pointer == nullptr || pointer->buttons == buttons_) return false;
  move_to(*pointer);
  return std::ranges::count(imgui_queue(), ImGuiInputEventType_MousePos, &ImGuiInputEvent::Type) !=
         0;
}

/// The DOM's bits for the buttons are in the order of ImGui's numbers.
void InputFeeder::set_buttons(unsigned buttons) {
  buttons_ = buttons;
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button)
    ImGui::GetIO().AddMouseButtonEvent(button, ((buttons >> button) & 1U) != 0);
}

void InputFeeder::apply(const protocol::PointerState& pointer) {
  move_to(pointer);
  set_buttons(pointer.buttons);
  ImGui::GetIO().AddMouseWheelEvent(pointer.wheel_x, pointer.wheel_y);
}

void InputFeeder::apply(protocol::PointerLeft /*event*/) {
  ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
}

void InputFeeder::apply(const protocol::Key& key) {
  // The keyboard's keys come before those of the gamepad.
  for (int each = ImGuiKey_NamedKey_BEGIN; each < ImGuiKey_GamepadStart; ++each) {
    if (key.name == ImGui::GetKeyName(static_cast<ImGuiKey>(each)))
      set_key(static_cast<ImGuiKey>(each), key.down);
  }
}

void InputFeeder::apply(const protocol::Text& text) {
  ImGui::GetIO().AddInputCharactersUTF8(text.characters.c_str());
}

void InputFeeder::apply(const protocol::Paste& paste) {
  ImGuiIO& io = ImGui::GetIO();
  if (!io.WantTextInput) return;  // Elsewhere, V is a hotkey.
  clipboard_ = paste.characters;
  io.AddKeyEvent(ImGuiMod_Ctrl, true);
  set_key(ImGuiKey_V, true);
  set_key(ImGuiKey_V, false);
  set_key(ImGuiKey_LeftCtrl, held_.contains(ImGuiKey_LeftCtrl));
}

void InputFeeder::apply(protocol::FocusLost /*event*/) {
  set_buttons(0);
  while (!held_.empty()) set_key(*held_.begin(), false);
}

void InputFeeder::set_key(ImGuiKey key, bool down) {
  if (down) {
    held_.insert(key);
  } else {
    held_.erase(key);
  }
  ImGuiIO& io = ImGui::GetIO();
  for (const auto& [flag, left, right] : modifiers) {
    if (key == left || key == right)
      io.AddKeyEvent(flag, held_.contains(left) || held_.contains(right));
  }
  io.AddKeyEvent(key, down);
}

const char* wanted_cursor() {
  // These are in the order of ImGuiMouseCursor, from its -1.
  constexpr std::array<const char*, 1 + ImGuiMouseCursor_COUNT> names{
      "none",        "default",     "text",    "move", "ns-resize", "ew-resize",
      "nesw-resize", "nwse-resize", "pointer", "wait", "progress",  "not-allowed"};
  return names.at(static_cast<std::size_t>(ImGui::GetMouseCursor()) + 1);
}

}  // namespace app::ui
