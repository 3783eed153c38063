#include "ui/server/uploads.hpp"

#include <cstdlib>
#include <format>

#include "support/descriptor.hpp"
#include "support/errors.hpp"

namespace app::ui {

constexpr std::size_t most_files = 256;
constexpr std::size_t most_bytes = std::size_t{1} << 30;

Uploads::Uploads() {
  std::string pattern = std::filesystem::temp_directory_path() / "tandem-XXXXXX";
  check_errno(mkdtemp(pattern.data()) != nullptr, "no temporary folder can be made");
  root_ = pattern;
  folder_ = root_ / "dropped";  // A scene has the name of its folder.
}

Uploads::~Uploads() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

void Uploads::add(const std::string& name) {
  if (name.empty() || name == "." || name == ".." ||
      name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    throw InputError("a file's name must have no folder in it");
  if (files_.size() == most_files)
    throw InputError(std::format("at most {} files can be dropped at once", most_files));
  finish();
  create_directory(folder_);
  file_.open(files_.emplace_back(folder_ / name), std::ios::binary);
  check_file();
}

void Uploads::append(std::string_view bytes) {
  bytes_ += bytes.size();
  if (bytes_ > most_bytes)
    throw InputError("they are larger than 1 GiB; copy them to the server and open them there");
  file_ << bytes;
  check_file();
}

void Uploads::finish() {
  if (!file_.is_open()) return;
  file_.close();
  check_file();
}

std::vector<std::filesystem::path> Uploads::paths() const {
  return exists(folder_ / "scene.toml") ? std::vector{folder_} : files_;
}

void Uploads::check_file() const {
  check_errno(file_.good(), "the server's temporary folder does not take them");
}

}  // namespace app::ui
