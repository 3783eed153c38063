#pragma once

#include <functional>

#include "ui/server/window_frame.hpp"
#include "ui/window/platform.hpp"

namespace app::ui {

/// Brings the window's frames to the host. The presenter only queues a copy after its drawing, so
/// the host chooses when to wait for it.
class ReadBack {
 public:
  ReadBack();

  /// The presenter draws at this size, and copies the frame only if it is wanted.
  Extent size;
  bool wanted = false;

  /// This is a copy that the device has been given.
  struct Copy {
    bool bottom_row_first = false;
    std::function<bool()> is_done;
    /// Waits for the copy, and returns the rows.
    std::function<std::span<const std::byte>()> wait;
  };
  /// The presenter has queued a copy of Dear ImGui's current frame.
  void expect(Copy copy);
  /// Forgets the copy, whose memory is about to go.
  void cancel() { copy_ = {}; }

  [[nodiscard]] bool pending() const { return copy_.wait != nullptr; }
  /// Tells whether take() would return a frame without waiting.
  [[nodiscard]] bool ready() const { return pending() && copy_.is_done(); }
  /// Returns the frame that was last queued, once, or else null.
  SharedFrame take();

 private:
  /// Keeps frames that nobody uses any more, since new memory takes longer to touch than to fill.
  struct Pool;

  std::shared_ptr<Pool> pool_;
  Copy copy_;
  ArrayShape shape_;
  Region picture_;
};

/// These two draw with no window and no surface. `read_back` must outlive them.
std::unique_ptr<Presenter> make_offscreen_presenter(Platform& platform, gl::Device& device,
                                                    ReadBack& read_back);
std::unique_ptr<Presenter> make_offscreen_presenter(Platform& platform, vulkan::Renderer& renderer,
                                                    ReadBack& read_back);

}  // namespace app::ui
