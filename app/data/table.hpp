#pragma once

#include "data/dataset.hpp"

namespace app {

/// Reads CSV or columns of text as a table of doubles, in which missing cells are NaN. The
/// separator, the decimal mark and the header are found from the contents.
Dataset read_table(const InputFile& file);

}  // namespace app
