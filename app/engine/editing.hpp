#pragma once

#include "engine/simulation.hpp"

namespace app {

/// `running`, moved to another version of its scene. Values that the user has changed stay if the
/// new ranges allow them, and loaded arrays if they still fit; all else follows the new version.
Configuration with_version(const Configuration& running, const Scene& version,
                           DeviceClass device = DeviceClass::discrete);

/// `running` with one more loaded array, which must fit, and without those that disagree with it.
Configuration with_loaded(const Configuration& running, const std::string& name, Array array);

}  // namespace app
