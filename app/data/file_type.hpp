#pragma once

namespace app {

enum class FileType { npy, png, jpeg };

}  // namespace app
