#pragma once

#include <functional>
#include <string>

namespace app {

/// The bytes of keys and binaries that compile_once() keeps in memory.
inline constexpr std::size_t compile_memory_limit = std::size_t{8} << 20;

/// Calls compile_cached(), and also keeps the most recently used results in memory. A thread that
/// asks for what another is compiling waits for that. Failures are not remembered.
std::string compile_once(const std::string& key, const std::function<std::string()>& compile);

}  // namespace app
