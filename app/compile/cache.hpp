#pragma once

#include <functional>
#include <string>

namespace app {

/// What `compile` returned for this `key` before, in this process or an earlier one. Entries live
/// in $XDG_CACHE_HOME/tandem. One that is damaged is compiled again.
std::string compile_cached(const std::string& key, const std::function<std::string()>& compile);

}  // namespace app
