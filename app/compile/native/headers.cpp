#include "compile/native/headers.hpp"

#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <format>

#include "support/embedded.hpp"

namespace app::native {
namespace {

namespace fs = std::filesystem;

fs::path nvrtc_library() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<const void*>(&nvrtcVersion), &library) == 0)
    throw std::runtime_error("cannot find the NVRTC library's file");
  return fs::canonical(library.dli_fname);
}

std::map<std::string, std::string, std::less<>> make_standard_headers() {
  std::map<std::string, std::string, std::less<>> headers;
  constexpr std::string_view folder = "kernels/include/";
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(folder)) headers.emplace(path.substr(folder.size()), text);
  }
  for (const std::string name :
       {"assert", "float", "limits", "math", "stddef", "stdint", "stdio", "stdlib", "string"})
    headers['c' + name] = std::format("#include <{}.h>\n", name);
  headers["inttypes.h"] = headers["cinttypes"] = headers["cstdint"];
  // The host's side of these is of no use to a kernel, and NVRTC has the rest built in.
  for (const char* name : {"stdbool.h", "cuda.h", "cuda_runtime.h", "device_functions.h",
                           "device_launch_parameters.h"})
    headers[name] = "";
  for (const char* name :
       {"array", "atomic", "bit", "complex", "concepts", "functional", "limits", "numbers",
        "numeric", "optional", "span", "tuple", "type_traits", "utility"}) {
    headers[name] = std::format(
        "#include <cuda/std/{}>\nnamespace std {{ using namespace ::cuda::std; }}\n", name);
  }
  return headers;
}

std::string make_fingerprint() {
  std::size_t sum = 0;
  const std::hash<std::string> hash;
  for (const auto& [name, text] : standard_headers()) sum += hash(name + text);
  std::error_code missing;
  for (const fs::path& folder : toolkit_folders()) {
    if (folder.filename() == "cccl") continue;  // It lies within the one before it.
    for (const auto& file : fs::recursive_directory_iterator(folder, missing)) {
      if (!file.is_regular_file()) continue;
      sum += hash(std::format("{} {} {}", file.path().string(), file.file_size(),
                              file.last_write_time().time_since_epoch().count()));
    }
  }
  return std::to_string(sum);
}

}  // namespace

// These three are never destroyed, since another thread may be compiling when the program exits.
const std::vector<fs::path>& toolkit_folders() {
  static const std::vector<fs::path>& folders = *[] {
    const fs::path root = nvrtc_library().parent_path().parent_path() / "include";
    const char* home = std::getenv("CUDA_HOME");
    const fs::path users = fs::path(home != nullptr ? home : "/usr/local/cuda") / "include";
    return new std::vector{root, root / "cccl", users, users / "cccl"};
  }();
  return folders;
}

const std::map<std::string, std::string, std::less<>>& standard_headers() {
  static const auto& headers = *new auto(make_standard_headers());
  return headers;
}

const std::string& headers_fingerprint() {
  static const std::string& fingerprint = *new std::string(make_fingerprint());
  return fingerprint;
}

bool is_available_header(const std::string& name) {
  if (name.empty() || name.starts_with('/') || name.find("..") != std::string::npos) return false;
  return standard_headers().contains(name) ||
         std::ranges::any_of(toolkit_folders(), [&](const fs::path& folder) {
           std::error_code ignored;
           return fs::is_regular_file(folder / name, ignored);
         });
}

}  // namespace app::native
