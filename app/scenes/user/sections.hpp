#pragma once

// Each of these reads one part of a scene.toml into the scope's description.

#include "scenes/user/scope.hpp"

namespace app::folder {

void read_parameter(const Entry& entry, Scope& scope);
/// Returns the entry as a valid value of the parameter.
double read_value(const Entry& entry, const Parameter& parameter);

/// Reads [[passes]] and [[substeps]], and decides from them which resources are state.
void read_passes(const Entry& file, Scope& scope);
/// Reads the `scan`, `sort` or `reduce` of a pass. Returns false if it has none of them.
bool read_algorithm(const Entry& entry, const Scope& scope, PassEntry& pass);

void read_verify(const Entry& entry, Description& scene);

}  // namespace app::folder
