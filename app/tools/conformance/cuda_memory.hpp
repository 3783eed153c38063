#pragma once

#include <tandem/memory_handle.hpp>

#include "backends/registry.hpp"

namespace app::conformance {

/// Imports the memory into a graphics API, which reads its first bytes and then writes `fresh` over
/// them. Returns what it read.
std::vector<std::byte> exchange_through_import(Devices& devices, Api api,
                                               const tandem::MemoryHandle& memory,
                                               std::span<const std::byte> fresh);

}  // namespace app::conformance
