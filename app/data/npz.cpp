#include <isa-l/crc.h>
#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>

#include "data/npy.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// Joins the CRC-32 of parts that are read in any order.
class Checksum {
 public:
  void add(std::size_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    const std::uint32_t sum =
        crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    const std::scoped_lock lock(mutex_);
    parts_[offset] = {sum, bytes.size()};
    size_ += bytes.size();
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] uLong value() const {
    uLong sum = 0;
    for (const auto& [offset, part] : parts_)
      sum = crc32_combine(sum, part.first, static_cast<z_off_t>(part.second));
    return sum;
  }

 private:
  std::mutex mutex_;
  std::map<std::size_t, std::pair<std::uint32_t, std::size_t>> parts_;
  std::size_t size_ = 0;
};

class Archive {
 public:
  explicit Archive(const InputFile& file) : file_(file) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_function_create(serve, this, &error);
    if (source != nullptr) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
    if (zip_) return;
    zip_source_free(source);
    const std::string why = zip_error_code_zip(&error) == ZIP_ER_NOZIP
                                ? "the list of arrays at its end is missing"
                                : zip_error_strerror(&error);
    zip_error_fini(&error);
    fail("it is truncated or damaged: " + why);
  }
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  /// Returns the names of the arrays, as NumPy gives them.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
      const char* name = zip_get_name(zip_.get(), static_cast<zip_uint64_t>(i), 0);
      if (name == nullptr) fail(zip_strerror(zip_.get()));
      const std::string_view whole = name;
      // macOS adds a file of attributes for each file that it packs.
      if (whole.ends_with(extension) && !whole.starts_with("__MACOSX/"))
        names.emplace_back(whole.substr(0, whole.size() - extension.size()));
    }
    return names;
  }

  Dataset read(const std::string& name, const ReadOptions& options) {
    const std::string path = name + std::string(extension);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(
        zip_fopen(zip_.get(), path.c_str(), 0), zip_fclose);
    zip_stat_t about;
    if (!entry || zip_stat(zip_.get(), path.c_str(), 0, &about) != 0)
      fail(zip_strerror(zip_.get()));
    const auto unpack = [&](std::span<std::byte> bytes) {
      const zip_int64_t count = zip_fread(entry.get(), bytes.data(), bytes.size());
      if (count < 0) fail(std::string("it is damaged: ") + zip_file_strerror(entry.get()));
      if (count != std::ssize(bytes)) fail("it is truncated");
    };
    const bool stored = about.comp_method == ZIP_CM_STORE;
    constexpr double best_deflate_ratio = 1032;
    if ((stored || about.comp_method == ZIP_CM_DEFLATE) &&
        static_cast<double>(about.size) >
            static_cast<double>(file_.size()) * (stored ? 1 : best_deflate_ratio))
      fail(
          std::format("it is damaged: it claims {} bytes, which the file cannot hold", about.size));

    // All cores can read a stored array straight from the file. libzip does not say where one
    // begins, but reading its first byte shows that.
    std::byte first{};
    if (stored) unpack({&first, 1});
    const std::size_t start = position_ - 1;
    Checksum checksum;
    const auto read_part = [&](std::size_t offset, std::span<std::byte> bytes) {
      if (stored) file_.read(start + offset, bytes);
      if (!stored) unpack(bytes);
      checksum.add(offset, bytes);
    };
    Dataset dataset = read_npy_dataset(file_, {about.size, read_part, !stored}, options);
    if (checksum.size() != about.size || checksum.value() != about.crc)
      fail("it is damaged: its checksum is wrong");
    dataset.name = name;
    return dataset;
  }

 private:
  static constexpr std::string_view extension = ".npy";

  /// An error of the file itself comes first, since it is the cause of libzip's.
  [[noreturn]] void fail(const std::string& why) const {
    if (file_error_) std::rethrow_exception(file_error_);
    throw InputError(why);
  }

  /// Gives libzip the file's bytes, whether it is a pipe or not.
  static zip_int64_t serve(void* archive, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    Archive& self = *static_cast<Archive*>(archive);
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(self.position_);
      case ZIP_SOURCE_READ: return self.read_for_libzip({static_cast<std::byte*>(data), size});
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t to =
            zip_source_seek_compute_offset(self.position_, self.file_.size(), data, size, nullptr);
        if (to >= 0) self.position_ = static_cast<std::size_t>(to);
        return to < 0 ? -1 : 0;
      }
      case ZIP_SOURCE_STAT: {
        auto& about = *static_cast<zip_stat_t*>(data);
        about.size = self.file_.size();
        about.valid |= ZIP_STAT_SIZE;
        return sizeof about;
      }
      case ZIP_SOURCE_ERROR: {
        const zip_error_t error{.zip_err = ZIP_ER_INCONS};
        return zip_error_to_data(&error, data, size);
      }
      default: return 0;
    }
  }

  zip_int64_t read_for_libzip(std::span<std::byte> bytes) try {
    bytes = bytes.first(std::min(bytes.size(), file_.size() - position_));
    file_.read(position_, bytes);
    position_ += bytes.size();
    return std::ssize(bytes);
  } catch (const InputError&) {
    file_error_ = std::current_exception();
    return -1;
  }

  const InputFile& file_;
  std::size_t position_ = 0;
  std::exception_ptr file_error_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
};

}  // namespace

std::vector<Dataset> read_npz(const InputFile& file, const ReadOptions& options) {
  Archive archive(file);
  std::vector<std::string> names = archive.names();
  if (names.empty()) {
    throw InputError(
        "it is a ZIP archive with no .npy array in it; save a spreadsheet as CSV, and a tensor "
        "with numpy.save");
  }
  if (options.choose) names = options.choose(std::move(names));
  std::vector<Dataset> datasets;
  std::vector<std::string> left_out;
  for (const std::string& name : names) {
    try {
      datasets.push_back(archive.read(name, options));
    } catch (const NotNumbers& error) {
      left_out.push_back(std::format("'{}' is left out, because {}", name, error.what()));
    } catch (const InputError& error) {
      throw InputError(std::format("in its array '{}': {}", name, error.what()));
    }
  }
  if (datasets.empty()) throw InputError(join(left_out, "\n"));
  std::ranges::move(left_out, std::back_inserter(datasets.front().notes));
  return datasets;
}

}  // namespace app
