#include "core/cuda_driver.hpp"

#include <utility>

#include "core/fail.hpp"

namespace tandem::detail {
namespace {

template <class Function>
void fetch(Function& function, const char* name) {
  constexpr unsigned version = 12000;
  void* address = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableLegacyStream));
  if (address == nullptr) fail(ErrorCode::missing_feature, "the CUDA driver has no {}", name);
  function = reinterpret_cast<Function>(address);
}

CudaDriver fetch_all() {
  CudaDriver driver{};
  fetch(driver.granularity, "cuMemGetAllocationGranularity");
  fetch(driver.create, "cuMemCreate");
  fetch(driver.release, "cuMemRelease");
  fetch(driver.reserve_addresses, "cuMemAddressReserve");
  fetch(driver.free_addresses, "cuMemAddressFree");
  fetch(driver.map, "cuMemMap");
  fetch(driver.unmap, "cuMemUnmap");
  fetch(driver.set_access, "cuMemSetAccess");
  fetch(driver.export_handle, "cuMemExportToShareableHandle");
  fetch(driver.write_value, "cuStreamWriteValue32");
  fetch(driver.current_device, "cuCtxGetDevice");
  fetch(driver.retain_context, "cuDevicePrimaryCtxRetain");
  fetch(driver.release_context, "cuDevicePrimaryCtxRelease");
  fetch(driver.push_context, "cuCtxPushCurrent");
  fetch(driver.pop_context, "cuCtxPopCurrent");
  return driver;
}

}  // namespace

const CudaDriver& cuda_driver() {
  static const CudaDriver driver = fetch_all();
  return driver;
}

void check_driver(CUresult result, std::string_view action, std::string_view remedy) {
  // The runtime gives each of the driver's errors the same number.
  check_cuda(static_cast<cudaError_t>(result), action, remedy);
}

ContextScope::ContextScope(int device) : device_(device) {
  if (CUdevice current = 0; driver_.current_device(&current) == CUDA_SUCCESS && current == device)
    return;
  CUcontext context = nullptr;
  constexpr std::string_view action = "use the array's device";
  constexpr std::string_view remedy = "another process may hold it exclusively";
  check_driver(driver_.retain_context(&context, device), action, remedy);
  const CUresult result = driver_.push_context(context);
  pushed_ = result == CUDA_SUCCESS;
  if (!pushed_) static_cast<void>(driver_.release_context(device));
  check_driver(result, action, remedy);
}

ContextScope::~ContextScope() {
  if (!pushed_) return;
  // These fail only once the driver has shut down.
  CUcontext context = nullptr;
  static_cast<void>(driver_.pop_context(&context));
  static_cast<void>(driver_.release_context(device_));
}

const Uuid& uuid_of(int device) {
  static const std::vector<CudaDevice> devices = cuda_devices();
  if (device < 0 || std::cmp_greater_equal(device, devices.size())) {
    fail(ErrorCode::invalid_argument, "there is no CUDA device {}; the last is {}", device,
         devices.size() - 1);
  }
  return devices[static_cast<std::size_t>(device)].uuid;
}

}  // namespace tandem::detail
