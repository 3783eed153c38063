#include "backends/gl_cuda_copy/stale_copy_tracker.hpp"

#include <algorithm>

namespace app {

StaleCopyTracker::Moves StaleCopyTracker::moves_for(const Frame& frame) {
  Moves moves;
  note_draws(frame.before, moves.before_draws);
  note_kernels(frame, moves.before_kernels);
  note_draws(frame.after, moves.after_kernels);
  if (!frame.position.last) return moves;
  for (const ResourceId id : plan_.pictures()) need(id, MemorySide::graphics, moves.after_kernels);
  // The next frame will likely start with the same draws, and then need not wait.
  for (const Draw& draw : frame.before) {
    for (const ResourceUse binding : draw.uses)
      need(binding.resource, MemorySide::graphics, moves.after_kernels);
  }
  return moves;
}

void StaleCopyTracker::note_write(ResourceId id, MemorySide side) {
  if (locations_.location(id) == Location::shared)
    stale_[id] = side == MemorySide::cuda ? MemorySide::graphics : MemorySide::cuda;
}

void StaleCopyTracker::need(ResourceId id, MemorySide side, std::vector<ResourceId>& moves) {
  if (is_current(id, side)) return;
  moves.push_back(id);
  stale_[id].reset();
}

void StaleCopyTracker::note_draws(std::span<const Draw> draws, std::vector<ResourceId>& moves) {
  for (const Draw& draw : draws) {
    const Drawing& drawing = plan_.drawings[draw.drawing];
    for (const ResourceUse binding : draw.uses) need(binding.resource, MemorySide::graphics, moves);
    if (!drawing.clear || draw.first_vertex != 0) need(drawing.target, MemorySide::graphics, moves);
    note_write(drawing.target, MemorySide::graphics);
  }
}

void StaleCopyTracker::note_kernels(const Frame& frame, std::vector<ResourceId>& moves) {
  // A kernel may write only a part, so what it leaves must be there, unless the frame replaces all.
  const auto replaces = [&](ResourceUse binding) {
    // An earlier part of the frame may have drawn to it.
    if (!frame.position.first && locations_.accessors(binding.resource).drawn_to) return false;
    return binding.use == Use::write && !plan_.resources[binding.resource].persists() &&
           std::ranges::none_of(frame.before, [&](const Draw& draw) {
             return plan_.drawings[draw.drawing].target == binding.resource;
           });
  };
  for (const Dispatch& dispatch : frame.dispatches) {
    for (const ResourceUse binding : dispatch.uses) {
      if (!replaces(binding)) need(binding.resource, MemorySide::cuda, moves);
      if (binding.use != Use::read) note_write(binding.resource, MemorySide::cuda);
    }
  }
}

}  // namespace app
