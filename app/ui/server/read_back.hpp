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

  /// The presenter has queued a copy of Dear ImGui's current frame. `wait` waits for it, and
  /// returns the rows.
  void expect(bool bottom_row_first, std::function<std::span<const std::byte>()> wait);
  /// Forgets the copy, whose memory is about to go.
  void cancel() { wait_ = nullptr; }
  /// Returns the frame that was last queued, once, or else null.
  SharedFrame take();

 private:
  /// Keeps frames that nobody uses any more, since new memory takes longer to touch than to fill.
  struct Pool;

  std::shared_ptr<Pool> pool_;
  std::function<std::span<const std::byte>()> wait_;
  ArrayShape shape_;
  Region picture_;
  bool bottom_row_first_ = false;
};

/// These two draw with no window and no surface. `read_back` must outlive them.
std::unique_ptr<Presenter> make_offscreen_presenter(Platform& platform, gl::Device& device,
                                                    ReadBack& read_back);
std::unique_ptr<Presenter> make_offscreen_presenter(Platform& platform, vulkan::Renderer& renderer,
                                                    ReadBack& read_back);

}  // namespace app::ui
