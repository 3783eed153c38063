#pragma once

#include "backends/routes/routes.hpp"

namespace app {

/// Throws Unavailable if the route's driver ends long loops early, as Mesa's older software
/// drivers do after 65,535 iterations. Only software drivers are tried, and each only once.
void require_whole_loops(const Route& route, Devices& devices, const DeviceTraits& device);

}  // namespace app
