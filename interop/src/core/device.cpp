#include <tandem/device.hpp>
#include <tandem/error.hpp>

#include <bit>
#include <format>

namespace tandem {
namespace {

std::string why_no_device(cudaError_t status) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return std::format("the NVIDIA driver supports CUDA {}.{}, but {} is needed: update it",
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
  }
  return std::format("{} ({})", cudaGetErrorString(status), cudaGetErrorName(status));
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
