#pragma once

#include "compile/source.hpp"
#include "devices/resource_store.hpp"

namespace app {

struct RunOptions {
  Math math = Math::fast;
  unsigned frames_in_flight = 2;
  /// Measures each frame on the GPU, which costs a few microseconds.
  bool timed = false;
  /// Launches a user's CUDA kernels like built-in ones: a fault is neither named nor waited for.
  bool trusted = false;
  /// A bad index is left for Backend::take_bounds_violation(), rather than thrown.
  bool continue_on_bounds_error = false;

  bool operator==(const RunOptions&) const = default;
};

/// What every part of a backend is made from. The plan must outlive the backend.
struct RunSetup {
  const Plan& plan;
  RunOptions options;
  std::shared_ptr<ResourceStore> store = std::make_shared<ResourceStore>();
};

/// The memory of one API, which holds some of a plan's resources. Both calls wait for earlier work.
class ResourceMemory {
 public:
  virtual void read(ResourceId id, const Sink& sink) = 0;
  virtual void write(ResourceId id, std::span<const std::byte> bytes) = 0;

 protected:
  ~ResourceMemory() = default;
};

class ImportCache;

/// Device memory that another API or process has exported as an opaque file descriptor.
struct ExternalMemory {
  /// The descriptor stays the caller's.
  int descriptor = -1;
  /// The size of the whole allocation, which is not a dedicated one.
  std::size_t size = 0;
  std::size_t offset = 0;
  std::array<std::uint8_t, 16> device_uuid{};
  /// Without this, every copy imports the memory anew.
  ImportCache* cache = nullptr;
};

}  // namespace app
