#include <nvrtc.h>

#include <memory>

#include "compile/compilers.hpp"
#include "compile/once.hpp"
#include "support/text.hpp"

namespace app {
namespace {

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw std::runtime_error(std::format("NVRTC: {}", nvrtcGetErrorString(result)));
}

std::vector<int> supported_architectures() {
  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> architectures(static_cast<std::size_t>(count));
  check(nvrtcGetSupportedArchs(architectures.data()));
  return architectures;
}

std::string fetch(nvrtcProgram program, auto get_size, auto get_bytes) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(get_bytes(program, bytes.data()));
  return bytes;
}

}  // namespace

void require_architecture(int architecture) {
  const int oldest = supported_architectures().front();
  if (architecture < oldest) {
    throw Unavailable(std::format("the GPU has compute capability {:.1f}, but CUDA 13 needs {:.1f}",
                                  architecture / 10.0, oldest / 10.0));
  }
}

std::string compile_cuda(const std::string& label, const std::string& source, int architecture,
                         Math math) {
  require_architecture(architecture);
  const std::vector<int> known = supported_architectures();
  const int nearest = *std::prev(std::ranges::upper_bound(known, architecture));
  const bool native = nearest == architecture;
  const std::string target =
      std::format("--gpu-architecture={}_{}", native ? "sm" : "compute", nearest);
  std::vector<const char*> options{target.c_str(), "--std=c++20",
                                   "--device-as-default-execution-space", "--generate-line-info"};
  if (math == Math::fast) options.push_back("--use_fast_math");
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));

  return compile_once(
      std::format("nvrtc {}.{} {}\n{}", major, minor, join(options, " "), source), [&] {
        nvrtcProgram program = nullptr;
        check(nvrtcCreateProgram(&program, source.c_str(), label.c_str(), 0, nullptr, nullptr));
        const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
            &program, nvrtcDestroyProgram);
        if (nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
            NVRTC_SUCCESS) {
          const std::string log = fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
          throw CompileError(label, log.substr(0, log.find('\0')));
        }
        return native ? fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                      : fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
      });
}

}  // namespace app
