#pragma once

// The few driver functions that the runtime has no counterpart of. They are fetched through the
// runtime, so that programs start on machines without a driver.

#include <cudaTypedefs.h>
#include <tandem/device.hpp>

#include <string_view>

namespace tandem::detail {

struct CudaDriver {
  PFN_cuMemGetAllocationGranularity_v10020 granularity;
  PFN_cuMemCreate_v10020 create;
  PFN_cuMemRelease_v10020 release;
  PFN_cuMemAddressReserve_v10020 reserve_addresses;
  PFN_cuMemAddressFree_v10020 free_addresses;
  PFN_cuMemMap_v10020 map;
  PFN_cuMemUnmap_v10020 unmap;
  PFN_cuMemSetAccess_v10020 set_access;
  PFN_cuMemExportToShareableHandle_v10020 export_handle;
  PFN_cuStreamWriteValue32_v11070 write_value;
  PFN_cuCtxGetDevice_v2000 current_device;
  PFN_cuDevicePrimaryCtxRetain_v7000 retain_context;
  PFN_cuDevicePrimaryCtxRelease_v11000 release_context;
  PFN_cuCtxPushCurrent_v4000 push_context;
  PFN_cuCtxPopCurrent_v4000 pop_context;
};

const CudaDriver& cuda_driver();

/// check_cuda for a driver function's result.
void check_driver(CUresult result, std::string_view action, std::string_view remedy);

/// Makes a context of a device current for a while, unless one is. DeviceScope differs in that its
/// return to device 0 creates a context there, which costs a program on device 1 much memory.
class ContextScope {
 public:
  explicit ContextScope(int device);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  const CudaDriver& driver_ = cuda_driver();
  int device_;
  bool pushed_ = false;
};

/// Asks the driver only once for each device.
const Uuid& uuid_of(int device);

}  // namespace tandem::detail
