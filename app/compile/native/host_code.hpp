#pragma once

#include <string>
#include <vector>

namespace app::native {

struct DeviceCode {
  /// It has the lines and columns of the original.
  std::string text;
  /// The headers whose #include was taken out, since NVRTC could not compile them.
  std::vector<std::string> skipped_headers;
};

/// NVRTC compiles no host code. So if a CUDA file has some, this blanks every declaration that its
/// device code does not need, such as main(). Whatever `also_needed` names is kept too.
DeviceCode without_host_code(const std::string& source, const std::string& also_needed);

}  // namespace app::native
