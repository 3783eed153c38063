#pragma once

#include "scenes/user/description.hpp"

namespace app::folder {

/// Sets the parameters that an array of this shape decides. Throws an InputError that says what was
/// expected if no values of them give that shape. An axis that leaves a choice, such as "a*b", sets
/// nothing, and is checked when the plan is made.
void fit_shape(const ResourceEntry& resource, const ArrayShape& shape, Parameters& parameters);

/// Returns the end of a message that says how the size follows from the parameters.
std::string explain(const Size& size, const Parameters& parameters);

}  // namespace app::folder
