#include "data/input_file.hpp"

#include <unistd.h>

#include <array>
#include <cstring>
#include <format>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace app {

void InputFile::open() {
  std::ifstream stream = open_input(path_);
  if (std::filesystem::is_regular_file(path_)) {
    file_.reset(std::fopen(path_.c_str(), "rbe"));
    if (!file_)
      throw InputError(std::format("cannot read '{}': {}", path_.string(), std::strerror(errno)));
    opened_ = status();
    return;
  }
  // A pipe of some other kind of data may never end.
  do {
    std::array<char, 1 << 16> part{};
    stream.read(part.data(), part.size());
    piped_.append(part.data(), static_cast<std::size_t>(stream.gcount()));
  } while (stream && type());
}

std::size_t InputFile::size() const {
  return file_ ? static_cast<std::size_t>(opened_.st_size) : piped_.size();
}

std::optional<FileType> InputFile::type() const {
  const std::string start = contents(8);
  if (start.starts_with("\x93NUMPY")) return FileType::npy;
  if (start.starts_with("\x89PNG")) return FileType::png;
  if (start.starts_with("\xff\xd8\xff")) return FileType::jpeg;
  return std::nullopt;
}

void InputFile::read(std::size_t offset, std::span<std::byte> bytes) const {
  if (!file_) {
    if (piped_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), offset) != bytes.size())
      throw InputError("it is truncated");
    return;
  }
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(fileno(file_.get()), &bytes[done], bytes.size() - done,
                                static_cast<off_t>(offset + done));
    if (count <= 0) throw InputError("it could not be read to its end");
    done += static_cast<std::size_t>(count);
  }
}

std::string InputFile::contents(std::size_t most) const {
  std::string text(std::min(size(), most), '\0');
  read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

void InputFile::require_unchanged() const {
  const auto version = [](const struct stat& each) {
    return std::tuple(each.st_size, each.st_mtim.tv_sec, each.st_mtim.tv_nsec);
  };
  if (file_ && version(status()) != version(opened_))
    throw InputError("it changed while it was read");
}

struct stat InputFile::status() const {
  struct stat now{};
  if (fstat(fileno(file_.get()), &now) != 0) throw InputError(std::strerror(errno));
  return now;
}

}  // namespace app
