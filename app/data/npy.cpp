#include "data/npy.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <regex>
#include <sstream>

#include "data/batches.hpp"
#include "data/value_range.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace app {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint32_t longest_header = 10000;  // NumPy's own limit

struct NumberType {
  std::string_view code;
  std::size_t size;
  std::optional<Scalar> stored_as;
  double (*decode)(const std::byte*);
};

template <class T>
constexpr NumberType number_type(std::string_view code, std::optional<Scalar> stored_as = {}) {
  return {code, sizeof(T), stored_as, [](const std::byte* bytes) {
            T value{};
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr std::array number_types{number_type<_Float16>("f2", Scalar::f16),
                                  number_type<float>("f4", Scalar::f32),
                                  number_type<std::uint8_t>("u1", Scalar::u8),
                                  number_type<std::uint32_t>("u4", Scalar::u32),
                                  number_type<std::int32_t>("i4", Scalar::i32),
                                  number_type<double>("f8", Scalar::f64),
                                  number_type<std::uint8_t>("b1"),
                                  number_type<std::int8_t>("i1"),
                                  number_type<std::int16_t>("i2"),
                                  number_type<std::int64_t>("i8"),
                                  number_type<std::uint16_t>("u2"),
                                  number_type<std::uint64_t>("u8")};

struct Header {
  const NumberType* type = nullptr;
  bool big_endian = false;
  bool fortran_order = false;
  ArrayShape shape;
};

std::string read_header_text(std::istream& file) {
  std::array<char, 8> start{};
  file.read(start.data(), start.size());
  const std::string_view begins(start.data(), start.size());
  if (begins.starts_with("PK"))
    throw InputError("it is a .npz archive; save one array with numpy.save");
  if (!file || !begins.starts_with(magic))
    throw InputError("it is not a .npy file, a PNG or a JPEG");
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3)
    throw InputError(std::format("it has format version {}; expected 1 to 3", version));
  std::uint32_t length = 0;
  file.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
  if (length > longest_header) throw InputError(std::format("its header claims {} bytes", length));
  std::string text(length, ' ');
  if (!file.read(text.data(), length)) throw InputError("it is truncated inside its header");
  return text;
}

Header parse_header(const std::string& text) {
  const auto field = [&](const std::string& key, const std::string& value) {
    std::smatch match;
    if (!std::regex_search(text, match, std::regex("['\"]" + key + "['\"] *: *" + value))) {
      throw InputError(
          std::format("its header has no plain '{}'; expected an array of numbers", key));
    }
    return match.str(1);
  };
  const std::string descriptor = field("descr", "['\"]([<>|=][^'\"]*)['\"]");
  const auto type = std::ranges::find(number_types, descriptor.substr(1), &NumberType::code);
  if (type == number_types.end()) {
    throw InputError(std::format("it holds {} '{}'; expected floats or integers",
                                 descriptor == "|O" ? "Python objects," : "elements of type",
                                 descriptor));
  }
  Header header{.type = &*type,
                .big_endian = descriptor[0] == '>',
                .fortran_order = field("fortran_order", "(True|False)") == "True"};
  const std::string shape = field("shape", "\\(([0-9, L]*)\\)");
  const std::regex digits("[0-9]+");
  for (std::sregex_iterator each(shape.begin(), shape.end(), digits), end; each != end; ++each) {
    header.shape.push_back(std::strtoull(each->str().c_str(), nullptr, 10));
  }
  return header;
}

/// Returns where the file's element number `index` belongs in C order.
std::size_t c_order_index(std::size_t index, const ArrayShape& shape) {
  std::size_t result = 0;
  for (const std::size_t extent : shape) {
    result = result * extent + index % extent;
    index /= extent;
  }
  return result;
}

void decode_run(const InputFile& file, std::size_t start, const Header& header, double divisor,
                std::size_t first, std::size_t end, Array& array) {
  const NumberType& type = *header.type;
  const ValueRange range(array.scalar);
  const bool to_integers = array.scalar == Scalar::i32 || array.scalar == Scalar::u32;
  constexpr std::size_t batch = 1 << 13;
  std::vector<std::byte> raw(batch * type.size);
  for (std::size_t index = first; index < end; ++index) {
    const std::size_t place = (index - first) % batch;
    if (place == 0) {
      file.read(start + index * type.size,
                std::span(raw).first(std::min(batch, end - index) * type.size));
    }
    const std::span element = std::span(raw).subspan(place * type.size, type.size);
    if (header.big_endian) std::ranges::reverse(element);
    const std::size_t to = header.fortran_order ? c_order_index(index, header.shape) : index;
    const double value = type.decode(element.data()) / divisor;
    // A float keeps NaN and infinity, which the scene then judges.
    if (to_integers || std::isfinite(value)) range.require(to, value);
    array.set(to, value);
  }
}

/// The elements begin `start` bytes into the file.
Array read_elements(const InputFile& file, std::size_t start, const Header& header,
                    Scalar otherwise, Uint16 meaning) {
  const NumberType& type = *header.type;
  Array array(type.stored_as == Scalar::f64 ? otherwise : type.stored_as.value_or(otherwise),
              header.shape);
  const double divisor = meaning == Uint16::colors && type.code == "u2" ? 65535 : 1;
  const bool as_stored =
      type.stored_as == array.scalar && !header.big_endian && !header.fortran_order;
  in_batches(array.size(), [&](std::size_t first, std::size_t count) {
    if (as_stored) {
      file.read(start + first * type.size,
                std::span(array.bytes).subspan(first * type.size, count * type.size));
    } else {
      decode_run(file, start, header, divisor, first, first + count, array);
    }
  });
  file.require_unchanged();
  return array;
}

}  // namespace

Array read_npy(const InputFile& file, Scalar otherwise, Uint16 meaning,
               const ShapeCheck& check_shape) {
  try {
    if (file.size() == 0) throw InputError("it is empty");
    std::istringstream text(file.contents(12 + longest_header));
    const Header header = parse_header(read_header_text(text));
    const auto start = static_cast<std::size_t>(text.tellg());
    const std::size_t present = file.size() - start;
    // In floating point, so that a huge claim cannot wrap around.
    auto claimed = static_cast<double>(header.type->size);
    for (const std::size_t extent : header.shape) claimed *= static_cast<double>(extent);
    if (!(claimed <= static_cast<double>(present))) {
      throw InputError(
          std::format("it is truncated: shape {} needs {:.0f} bytes, but {} follow the header",
                      to_string(header.shape), claimed, present));
    }
    if (check_shape) check_shape(header.shape);
    return read_elements(file, start, header, otherwise, meaning);
  } catch (const InputError& error) {
    throw InputError(std::format("cannot load '{}': {}", file.path().string(), error.what()));
  }
}

void write_npy(const std::filesystem::path& path, const Array& array) {
  write_npy(path, array.shape, array.scalar, array.scalar,
            [&](const Sink& sink) { sink(array.bytes); });
}

void write_npy(const std::filesystem::path& path, const ArrayShape& shape, Scalar given,
               Scalar stored, const std::function<void(const Sink&)>& produce) {
  const auto type = std::ranges::find(number_types, std::optional(stored), &NumberType::stored_as);
  std::string header = std::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   type->size == 1 ? '|' : '<', type->code, to_string(shape));
  // The data starts on a multiple of 64 bytes.
  header.append(63 - (magic.size() + 4 + header.size()) % 64, ' ') += '\n';
  write_file(path, [&](std::ostream& file) {
    file << magic << '\1' << '\0' << static_cast<char>(header.size() & 0xff)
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
