#include "data/video.hpp"

#include <format>
#include <system_error>

#include "support/errors.hpp"

namespace app {
namespace {

/// The user's file name is not among the arguments, so ffmpeg cannot take it for an option or URL.
std::vector<std::string> ffmpeg_command(unsigned width, unsigned height) {
  // clang-format off
  return {"ffmpeg", "-loglevel", "error", "-y",
          "-f", "rawvideo", "-pix_fmt", "rgba", "-s", std::format("{}x{}", width, height),
          "-r", "60", "-i", "-",
          // Most players need 4:2:0 chroma, which needs even sides.
          "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
          "-pix_fmt", "yuv420p", "-colorspace", "bt709",
          // H.264 ignores this. Without it, an ffmpeg that has only MPEG-4 writes 200 kbit/s.
          "-q:v", "2",
          // Unlike "-", this path lets ffmpeg seek, as MP4 requires.
          "-movflags", "+faststart", "-f", "mp4", "/dev/stdout"};
  // clang-format on
}

}  // namespace

VideoWriter::VideoWriter(std::filesystem::path path, unsigned width, unsigned height)
    : path_(std::move(path)), encoded_(unnamed_file(path_)) {
  try {
    ffmpeg_ = std::make_unique<ChildProcess>(ffmpeg_command(width, height), encoded_.get());
  } catch (const std::system_error& error) {
    throw InputError(std::format(
        "cannot write '{}': ffmpeg does not start ({}); install it and add it to PATH, or save "
        "pictures with a name such as frame%04d.png",
        path_.string(), error.code().message()));
  }
}

void VideoWriter::add(const Array& pixels) {
  if (!ffmpeg_->write(pixels.bytes)) fail(ffmpeg_->wait());
}

void VideoWriter::finish() {
  const int status = ffmpeg_->wait();
  if (status != 0 || std::filesystem::is_empty(encoded_.path())) fail(status);
  write_file(path_, [&](std::ostream& file) {
    std::ifstream video(encoded_.path(), std::ios::binary);
    file << video.rdbuf();
    // The stream reports a failed copy only if it copied nothing.
    if (video.peek() != EOF) file.setstate(std::ios::badbit);
  });
}

void VideoWriter::fail(int status) const {
  throw std::runtime_error(
      std::format("cannot write '{}': ffmpeg ended with status {} before the video was complete",
                  path_.string(), status));
}

}  // namespace app
