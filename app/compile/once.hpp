#pragma once

#include <functional>
#include <string>

namespace app {

/// compile_cached(), remembered for the life of the process. A thread that asks for what another
/// is compiling waits for that. Failures are not remembered.
std::string compile_once(const std::string& key, const std::function<std::string()>& compile);

}  // namespace app
