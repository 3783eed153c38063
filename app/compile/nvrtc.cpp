#include <nvrtc.h>

#include <algorithm>

#include "compile/compilers.hpp"
#include "compile/native/headers.hpp"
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

/// One run of the compiler.
class Program {
 public:
  Program(const std::string& name, const std::string& source, bool with_headers) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    if (with_headers) {
      for (const auto& [header, text] : native::standard_headers()) {
        names.push_back(header.c_str());
        texts.push_back(text.c_str());
      }
    }
    check(nvrtcCreateProgram(&program_, source.c_str(), name.c_str(),
                             static_cast<int>(names.size()), texts.data(), names.data()));
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { nvrtcDestroyProgram(&program_); }

  void add_instance(const std::string& name) {
    check(nvrtcAddNameExpression(program_, name.c_str()));
  }

  void compile(const std::string& label, const std::vector<std::string>& options) {
    std::vector<const char*> texts(options.size());
    std::ranges::transform(options, texts.begin(), &std::string::c_str);
    if (nvrtcCompileProgram(program_, static_cast<int>(texts.size()), texts.data()) ==
        NVRTC_SUCCESS)
      return;
    const std::string log = fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    throw CompileError(label, log.substr(0, log.find('\0')));
  }

  [[nodiscard]] std::string symbol_of(const std::string& instance) const {
    const char* symbol = nullptr;
    check(nvrtcGetLoweredName(program_, instance.c_str(), &symbol));
    return symbol;
  }

  /// The text has a closing NUL.
  [[nodiscard]] std::string ptx() const { return fetch(nvrtcGetPTXSize, nvrtcGetPTX); }
  /// Returns the cubin if there is one, and otherwise the PTX.
  [[nodiscard]] std::string module() const {
    const std::string cubin = fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN);
    return cubin.empty() ? ptx() : cubin;
  }

 private:
  template <class GetSize, class GetBytes>
  [[nodiscard]] std::string fetch(GetSize get_size, GetBytes get_bytes) const {
    std::size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    if (size != 0) check(get_bytes(program_, bytes.data()));
    return bytes;
  }

  nvrtcProgram program_ = nullptr;
};

std::vector<std::string> options_for(int architecture, Math math, bool debug) {
  require_architecture(architecture);
  const std::vector<int> known = supported_architectures();
  const int nearest = *std::prev(std::ranges::upper_bound(known, architecture));
  const bool cubin = nearest == architecture && !debug;
  std::vector<std::string> options{
      std::format("--gpu-architecture={}_{}", cubin ? "sm" : "compute", nearest), "--std=c++20",
      "--device-as-default-execution-space", debug ? "--device-debug" : "--generate-line-info"};
  if (math == Math::fast) options.emplace_back("--use_fast_math");
  return options;
}

std::string cache_key(const std::vector<std::string>& options, const std::string& source) {
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  return std::format("nvrtc {}.{} {}\n{}", major, minor, join(options, " "), source);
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
  const std::vector<std::string> options = options_for(architecture, math, false);
  return compile_once(cache_key(options, source), [&] {
    Program program(label, source, false);
    program.compile(label, options);
    return program.module();
  });
}

CudaProgram compile_cuda_program(const CudaRequest& request) {
  std::vector<std::string> options = options_for(request.architecture, request.math, request.debug);
  for (const auto& folder : native::toolkit_folders()) options.push_back("-I" + folder.string());
  // Symbols in unnamed namespaces would otherwise differ from one compilation to the next.
  options.emplace_back("--frandom-seed=1");
  if (request.max_registers)
    options.push_back(std::format("--maxrregcount={}", *request.max_registers));
  const bool includes = request.source.find("include") != std::string::npos;
  const std::string key =
      std::format("{}\n{}\n{}\n{}", request.file, includes ? native::headers_fingerprint() : "",
                  join(request.instances, "\n"), request.source);
  // The cache holds the symbols, the PTX and the module, with a NUL after all but the last.
  const std::string cached = compile_once(cache_key(options, key), [&] {
    Program program(request.file, request.source, true);
    for (const std::string& instance : request.instances) program.add_instance(instance);
    program.compile(request.label, options);
    std::string parts;
    for (const std::string& instance : request.instances)
      parts += program.symbol_of(instance) + '\0';
    return parts + program.ptx() + (request.debug ? "" : program.module());
  });
  std::size_t start = 0;
  const auto next_part = [&] {
    std::string part = cached.substr(start, cached.find('\0', start) - start);
    start += part.size() + 1;
    return part;
  };
  CudaProgram result;
  result.instances.resize(request.instances.size());
  std::ranges::generate(result.instances, next_part);
  result.ptx = next_part();
  result.module = cached.substr(start);
  return result;
}

}  // namespace app
