#include "engine/state_transfer.hpp"

#include <algorithm>

namespace app {
namespace {

/// Copies the elements whose indices exist in both arrays, which have the same type and rank.
void copy_overlap(std::span<const std::byte> from, std::span<const std::size_t> from_shape,
                  std::span<std::byte> to, std::span<const std::size_t> to_shape) {
  if (std::ranges::equal(from_shape.subspan(1), to_shape.subspan(1))) {
    std::ranges::copy(from.first(std::min(from.size(), to.size())), to.begin());
    return;
  }
  const std::size_t from_stride = from.size() / from_shape[0];
  const std::size_t to_stride = to.size() / to_shape[0];
  for (std::size_t i = 0; i < std::min(from_shape[0], to_shape[0]); ++i) {
    copy_overlap(from.subspan(i * from_stride, from_stride), from_shape.subspan(1),
                 to.subspan(i * to_stride, to_stride), to_shape.subspan(1));
  }
}

}  // namespace

std::optional<ResourceId> counterpart_of(const Resource& next, const Plan& previous) {
  for (ResourceId id = 0; id < previous.resources.size(); ++id) {
    const Resource& old = previous.resources[id];
    if (old.persists() && old.name == next.name && old.format == next.format &&
        old.shape.size() == next.shape.size())
      return id;
  }
  return std::nullopt;
}

std::optional<ResourceId> predecessor_of(const Resource& next, const Plan& previous) {
  const std::optional<ResourceId> id = counterpart_of(next, previous);
  return id && previous.resources[*id].shape == next.shape ? id : std::nullopt;
}

bool reshapes_state(const Plan& next, const Plan& previous) {
  return std::ranges::any_of(next.resources, [&](const Resource& resource) {
    return resource.role == Role::state && counterpart_of(resource, previous) &&
           !predecessor_of(resource, previous);
  });
}

std::map<ResourceId, ResourceId> keep_in_place(const Plan& next, const Plan& previous, Frame& start,
                                               bool fresh_inputs) {
  const std::vector<Accessors> accessors = accessors_of(next);
  const std::vector<Accessors> old_accessors = accessors_of(previous);
  std::map<ResourceId, ResourceId> old_ids;
  for (ResourceId id = 0; id < next.resources.size(); ++id) {
    const Resource& resource = next.resources[id];
    const std::optional<ResourceId> old = predecessor_of(resource, previous);
    // The traffic decides where a resource lives and how it is shared.
    if (old && resource.persists() && resource.kind == previous.resources[*old].kind &&
        accessors[id] == old_accessors[*old])
      old_ids[id] = *old;
  }
  const auto is_needed = [&](const Dispatch& dispatch) {
    return std::ranges::any_of(dispatch.uses, [&](ResourceUse each) {
      return each.use != Use::read && !old_ids.contains(each.resource);
    });
  };
  for (std::size_t before = 0; std::exchange(before, old_ids.size()) != old_ids.size();) {
    for (const Dispatch& dispatch : start.dispatches) {
      if (!is_needed(dispatch)) continue;
      for (const auto [id, use] : dispatch.uses) {
        if (use != Use::read || fresh_inputs) old_ids.erase(id);
      }
    }
  }
  std::erase_if(start.dispatches, std::not_fn(is_needed));
  std::map<ResourceId, ResourceId> kept;
  for (const auto [id, old] : old_ids) kept[old] = id;
  return kept;
}

void copy_what_fits(Backend& from, ResourceId old, Backend& to, ResourceId id) {
  Array array = to.read(id);
  const Array earlier = from.read(old);
  copy_overlap(earlier.bytes, earlier.shape, array.bytes, array.shape);
  to.write(id, array);
}

}  // namespace app
