#pragma once

#include "data/dataset.hpp"
#include "plan/plan.hpp"

namespace app {

/// Returns the columns of a table, or the part of a geometry, that the resource's name and type ask
/// for. Throws an InputError if the file lacks them.
Array columns_for(const Resource& resource, Dataset dataset);

}  // namespace app
