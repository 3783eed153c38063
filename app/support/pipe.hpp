#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace app {

/// Hands the contents of a pipe to `take` in parts, until they end or it returns false. While
/// nothing comes, `take` gets an empty part ten times a second, so that it can give up. Throws an
/// InputError as open_input() does.
void read_pipe(const std::filesystem::path& path,
               const std::function<bool(std::string_view)>& take);

}  // namespace app
