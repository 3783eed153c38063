#pragma once

#include <tandem/detail/shape.hpp>

#include "data/array.hpp"

namespace app::view {

using tandem::ViewKind;
using tandem::detail::kind_names;
using tandem::detail::Reading;

/// Reads a shape by its usual meaning, or as `kind`. Throws an InputError that lists the shapes
/// which would do.
Reading read_shape(const ArrayShape& shape, std::optional<ViewKind> kind = {});

}  // namespace app::view
