#pragma once

// The messages between the page and the program are JSON objects with a "type". Those that carry
// files are followed by one binary message for each.

#include <variant>

#include "plan/device_traits.hpp"
#include "ui/server/frame_encoder.hpp"

namespace app::ui::protocol {

/// Holds the page's size in the screen's pixels, and how many of those a CSS pixel has.
struct Layout {
  Extent size;
  float pixel_ratio = 1;
  /// This is false in a background tab.
  bool visible = true;

  bool operator==(const Layout&) const = default;
};

/// A position goes from 0 to 1 across the picture, and beyond that during a drag.
struct PointerState {
  float x = 0;
  float y = 0;
  /// These are the bits of the DOM's MouseEvent.buttons.
  unsigned buttons = 0;
  /// These count a wheel's notches, to the left and up.
  float wheel_x = 0;
  float wheel_y = 0;
};
struct PointerLeft {};
struct Key {
  /// This is Dear ImGui's name for it.
  std::string name;
  bool down = false;
};
struct Text {
  std::string characters;
};
struct Paste {
  std::string characters;
};
/// The page has lost the keyboard, so every key and button counts as released.
struct FocusLost {};
using Input = std::variant<PointerState, PointerLeft, Key, Text, Paste, FocusLost>;

struct Acknowledgment {
  std::uint64_t number = 0;
  double decoding_milliseconds = 0;
};
/// Asks for any answer.
struct Ping {};
/// The binary messages that follow are the contents of a file that was dropped on the page.
struct Upload {
  std::string name;
};
/// No more of the dropped files will come.
struct Drop {
  bool complete = false;
};

using Message = std::variant<Layout, Input, Acknowledgment, Ping, Upload, Drop>;

/// Returns the message with its numbers within bounds, or throws an InputError.
Message parse(const std::string& text);

/// Returns the layout, made smaller in proportion if the picture would be too large to send.
Layout within_limits(double width, double height, double pixel_ratio, bool visible = true);

/// Returns a message with one piece of text, such as the title.
std::string text_message(std::string_view type, const std::string& text = "");
/// The page acknowledges these two by their numbers.
std::string update_message(std::uint64_t number, const FrameEncoder& encoder,
                           const std::vector<Patch>& patches);
std::string download_message(std::uint64_t number, const std::string& name, bool last_part);

}  // namespace app::ui::protocol
