#pragma once

namespace app {

enum class FileType { npy, png, jpeg, mp4 };

}  // namespace app
