#include "scenes/view/shape.hpp"

#include <tandem/error.hpp>

#include "support/errors.hpp"

namespace app::view {

Reading read_shape(const ArrayShape& shape, std::optional<ViewKind> kind) try {
  return tandem::detail::read_shape(shape, kind);
} catch (const tandem::Error& error) {
  throw InputError(error.what());
}

}  // namespace app::view
