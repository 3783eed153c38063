#include <format>
#include <ostream>

#include "data/npy.hpp"
#include "data/struct_type.hpp"
#include "support/files.hpp"

namespace app {

void write_npy(const std::filesystem::path& path, const Array& array, const StructType* structure) {
  write_npy(
      path, array.shape, array.scalar, array.scalar, [&](const Sink& sink) { sink(array.bytes); },
      structure);
}

void write_npy(const std::filesystem::path& path, const ArrayShape& shape, Scalar given,
               Scalar stored, const std::function<void(const Sink&)>& produce,
               const StructType* structure) {
  const NumberType& type = number_type(stored);
  const std::string descriptor = structure != nullptr
                                     ? numpy_description(*structure)
                                     : std::format("'{}{}'", type.size == 1 ? '|' : '<', type.code);
  const ArrayShape elements(shape.begin(), shape.end() - (structure != nullptr ? 1 : 0));
  std::string header = std::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}",
                                   descriptor, to_string(elements));
  // The data starts on a multiple of 64 bytes.
  header.append(63 - (npy_magic.size() + 4 + header.size()) % 64, ' ') += '\n';
  write_file(path, [&](std::ostream& file) {
    file << npy_magic << '\1' << '\0' << static_cast<char>(header.size() & 0xff)
         << static_cast<char>(header.size() >> 8) << header;
    std::vector<std::byte> converted;
    produce([&](std::span<const std::byte> bytes) {
      if (given != stored) {
        converted.resize(bytes.size() / size_of(given) * size_of(stored));
        convert(bytes, given, converted, stored, Bytes::numbers);
        bytes = converted;
      }
      file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    });
  });
}

}  // namespace app
