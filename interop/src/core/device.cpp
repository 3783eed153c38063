#include <tandem/device.hpp>
#include <tandem/diagnosis.hpp>
#include <tandem/error.hpp>

#include <bit>
#include <format>

namespace tandem {
namespace {

std::string why_no_device(cudaError_t status) {
  using namespace diagnosis;
  const std::vector<Finding> findings =
      diagnose({.host = describe_host(), .cuda = describe_cuda()});
  if (findings.empty()) return cudaGetErrorString(status);
  const Finding& finding = findings.front();
  // Most machines without the driver have no use for one.
  if (finding.problem == Problem::no_driver) return finding.cause;
  return std::format("{} ({}): {}; run 'tandem doctor'", finding.cause, cudaGetErrorName(status),
                     finding.remedy);
}

}  // namespace

std::string to_string(const Uuid& uuid) {
  std::string text;
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += std::format("{:02x}", uuid[i]);
  }
  return text;
}

std::vector<CudaDevice> cuda_devices() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    discard(status);
    throw Error(ErrorCode::no_cuda_device, why_no_device(status), status);
  }
  std::vector<CudaDevice> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal));
    devices.push_back({ordinal, properties.name, std::bit_cast<Uuid>(properties.uuid)});
  }
  return devices;
}

}  // namespace tandem
