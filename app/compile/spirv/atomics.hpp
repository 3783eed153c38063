#pragma once

#include <string>

#include "compile/spirv/module.hpp"
#include "plan/device_traits.hpp"

namespace app::spirv {

/// Rewrites atomics on floats, doubles and uvec2 as atomics on integers, unless the device has
/// them. Throws a CompileError for the pass `label` if one cannot be made to work there.
void lower_atomics(Module& module, const DeviceTraits& device, const std::string& label);

}  // namespace app::spirv
