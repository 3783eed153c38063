#pragma once

// What a scene shows: its [[draws]] or [draw], and its [camera].

#include "plan/scene.hpp"

namespace app::folder {

class Entry;
class Scope;

struct AddedPicture {
  /// Records the draws, which come last in a frame.
  std::function<void(const FrameInput&, Frame&)> record;
  /// Returns the mouse as passes get it, which is relative to the field if one is drawn.
  std::function<Pointer(const FrameInput&)> pointer;
};

struct PictureEntry {
  std::optional<Camera> camera;
  std::string mouse_help;
  /// This is false if passes take the eye's place, since they assume a fixed target.
  bool pans = true;
  /// Adds the draws and sets the display. The plan's first resources must be the scene's, and
  /// `sizes` are theirs.
  std::function<AddedPicture(Plan&, const DeviceTraits&, Extent viewport,
                             const std::vector<Size3>& sizes)>
      add;
};

/// The scope must hold the scene's parameters, resources and passes.
PictureEntry read_picture(const Entry& file, Scope& scope);

}  // namespace app::folder
