#pragma once

// How state passes from one plan to the next.

#include "backends/backend.hpp"

namespace app {

/// Returns the resource of `previous` that can pass its contents on to `next`, or some of them if
/// the shapes differ.
std::optional<ResourceId> counterpart_of(const Resource& next, const Plan& previous);
/// Returns the same only if the shapes are equal.
std::optional<ResourceId> predecessor_of(const Resource& next, const Plan& previous);

/// Tells whether any state has a counterpart of another shape.
bool reshapes_state(const Plan& next, const Plan& previous);

/// Returns the resources that can stay where they are, as a map from their old ids to their new
/// ones. Drops the dispatches of `start` that would only make those again. Whatever the remaining
/// dispatches write cannot stay, nor with `fresh_inputs` can what they read.
std::map<ResourceId, ResourceId> keep_in_place(const Plan& next, const Plan& previous, Frame& start,
                                               bool fresh_inputs);

/// Writes as much of resource `old` as fits over resource `id`, from the top left corner.
void copy_what_fits(Backend& from, ResourceId old, Backend& to, ResourceId id);

}  // namespace app
