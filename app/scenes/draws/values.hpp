#pragma once

#include "scenes/draws/canvas.hpp"

namespace app::draws {

/// Returns the values with every default filled in. Throws an InputError if they do not lie within
/// their resource.
Values resolve(const Plan& plan, Values values);

/// Returns how many channels a reader gives for resolved values.
inline unsigned shown_channels(const Values& values) {
  return values.magnitude ? 1 : values.channels;
}

/// Returns the sides of resolved values, with 1 for the axes that they lack.
Size3 sides_of(const Values& values);

/// Throws an InputError that starts with the resource's name.
[[noreturn]] void refuse(const Plan& plan, const Values& values, std::string_view why);

/// Binds resolved values in a buffer for BUFFER_READER(name) in kernels/draw/values.kernel.
void bind_values(const Plan& plan, PassBuilder& pass, const std::string& name,
                 const Values& values);

/// Binds resolved values in a buffer or an image for kernels/draw/cells.kernel.
void bind_cells(const Plan& plan, PassBuilder& pass, const Values& values);

}  // namespace app::draws
