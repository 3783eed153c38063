#pragma once

// What a native CUDA file can include: the CUDA toolkit's headers, and Tandem's versions of the C
// and C++ headers, which NVRTC lacks.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace app::native {

/// Returns the folders of the toolkit's headers: those beside the NVRTC library in use, and then
/// the user's own toolkit, for headers that Tandem does not carry, such as cuRAND's.
const std::vector<std::filesystem::path>& toolkit_folders();

/// Returns the texts of Tandem's headers, by name.
const std::map<std::string, std::string, std::less<>>& standard_headers();

/// Returns a text that changes whenever any of these headers does.
const std::string& headers_fingerprint();

bool is_available_header(const std::string& name);

}  // namespace app::native
