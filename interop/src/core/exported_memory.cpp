#include <tandem/exported_memory.hpp>

#include <bit>
#include <limits>
#include <optional>

#include "core/cuda_driver.hpp"
#include "core/device_scope.hpp"
#include "core/fail.hpp"

namespace tandem {

using detail::check_driver;

/// Its destructor undoes as many steps as the constructor of ExportedMemory has taken.
struct ExportedMemory::Allocation {
  Allocation() = default;
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() {
    // These fail only once the driver has shut down, which frees the memory too.
    if (mapped) static_cast<void>(driver.unmap(address, size));
    if (address != 0) static_cast<void>(driver.free_addresses(address, size));
    if (handle) static_cast<void>(driver.release(*handle));
  }

  const detail::CudaDriver& driver = detail::cuda_driver();
  Uuid uuid{};
  std::size_t size = 0;
  std::optional<CUmemGenericAllocationHandle> handle;
  CUdeviceptr address = 0;
  bool mapped = false;
};

ExportedMemory::ExportedMemory(std::size_t size, int device) {
  if (size == 0 || size > std::numeric_limits<std::size_t>::max() / 2)
    detail::fail(ErrorCode::invalid_argument, "exported memory cannot have {} bytes", size);
  const Uuid& uuid = detail::uuid_of(device);
  const detail::DeviceScope scope(device);
  check(cudaFree(nullptr));  // This makes a context current, which the driver's functions need.
  allocation_ = std::make_unique<Allocation>();
  Allocation& made = *allocation_;
  const detail::CudaDriver& driver = made.driver;
  made.uuid = uuid;

  const std::string action = std::format("allocate {} bytes of exportable memory", size);
  constexpr std::string_view remedy = "the device must have room, and support virtual memory";
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device;
  std::size_t unit = 0;
  check_driver(driver.granularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED), action,
               remedy);
  made.size = (size + unit - 1) / unit * unit;
  CUmemGenericAllocationHandle handle = 0;
  check_driver(driver.create(&handle, made.size, &properties, 0), action, remedy);
  made.handle = handle;
  check_driver(driver.reserve_addresses(&made.address, made.size, unit, 0, 0), action, remedy);
  check_driver(driver.map(made.address, made.size, 0, handle, 0), action, remedy);
  made.mapped = true;
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check_driver(driver.set_access(made.address, made.size, &access, 1), action, remedy);
}

ExportedMemory::ExportedMemory(ExportedMemory&&) noexcept = default;
ExportedMemory& ExportedMemory::operator=(ExportedMemory&&) noexcept = default;
ExportedMemory::~ExportedMemory() = default;

void* ExportedMemory::data() const { return std::bit_cast<void*>(allocation_->address); }

std::size_t ExportedMemory::size() const { return allocation_->size; }

const Uuid& ExportedMemory::device_uuid() const { return allocation_->uuid; }

int ExportedMemory::export_descriptor() const {
  int descriptor = -1;
  check_driver(allocation_->driver.export_handle(&descriptor, allocation_->handle.value_or(0),
                                                 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
               "export its memory", "the process may have too many open files");
  return descriptor;
}

}  // namespace tandem
