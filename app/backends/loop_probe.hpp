#pragma once

#include "backends/registry.hpp"

namespace app {

/// Throws Unavailable if the backend's driver ends long loops early, as Mesa's older software
/// drivers do after 65,535 iterations. Only software drivers are tried, and each only once.
void require_whole_loops(const BackendInfo& backend_info, Devices& devices,
                         const DeviceTraits& device);

}  // namespace app
