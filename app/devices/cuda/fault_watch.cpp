#include "devices/cuda/fault_watch.hpp"

#include <cudaTypedefs.h>

#include <atomic>
#include <format>

namespace app::cuda {
namespace {

tandem::CudaHandle<void*, cudaFreeHost> counter_if(bool wanted) {
  tandem::CudaHandle<void*, cudaFreeHost> counter;
  if (!wanted) return counter;
  tandem::check(cudaHostAlloc(counter.put(), sizeof(std::uint32_t), cudaHostAllocMapped));
  *static_cast<std::uint32_t*>(counter.get()) = 0;
  return counter;
}

/// The runtime has no call for this.
PFN_cuStreamWriteValue32_v11070 find_write_value() {
  void* function = nullptr;
  tandem::check(cudaGetDriverEntryPointByVersion("cuStreamWriteValue32", &function, 12000,
                                                 cudaEnableDefault));
  if (function == nullptr) throw std::runtime_error("the CUDA driver has no cuStreamWriteValue32");
  return reinterpret_cast<PFN_cuStreamWriteValue32_v11070>(function);
}

}  // namespace

FaultWatch::FaultWatch(const Plan& plan, int ordinal, cudaStream_t stream, bool attribute_faults)
    : plan_(plan),
      ordinal_(ordinal),
      stream_(stream),
      reached_(counter_if(attribute_faults)),
      probe_([this] { return probe(); }) {}

void FaultWatch::announce(KernelId id) {
  if (reached_.get() == nullptr || std::exchange(announced_, id) == id) return;
  static const auto write_value = find_write_value();
  // The driver's status codes are the runtime's.
  tandem::check(static_cast<cudaError_t>(
      write_value(stream_, reinterpret_cast<CUdeviceptr>(reached_.get()),
                  static_cast<std::uint32_t>(id + 1), CU_STREAM_WRITE_VALUE_DEFAULT)));
}

std::optional<DeviceLoss> FaultWatch::probe() const {
  cudaError_t status = cudaSetDevice(ordinal_);
  if (status == cudaSuccess) status = cudaStreamQuery(stream_);
  tandem::discard(status);
  if (status == cudaSuccess || status == cudaErrorNotReady) return std::nullopt;

  auto* const counter = static_cast<std::uint32_t*>(reached_.get());
  const std::uint32_t reached = counter == nullptr ? 0 : std::atomic_ref(*counter).load();
  const std::string pass =
      reached == 0 ? "" : std::format(" in pass '{}'", plan_.kernels.at(reached - 1).pass.label);
  return DeviceLoss{Driver::cuda,
                    std::format("CUDA failed{}: {} ({})", pass, cudaGetErrorString(status),
                                cudaGetErrorName(status))};
}

}  // namespace app::cuda
