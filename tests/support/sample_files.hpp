#pragma once

// Small data files, written here byte by byte so that they do not depend on Tandem's own code.

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace app::samples {

template <class T>
std::string bytes_of(std::initializer_list<T> values, bool big_endian = false) {
  std::string bytes;
  for (const T value : values) {
    auto each = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (big_endian) std::ranges::reverse(each);
    bytes.append(each.begin(), each.end());
  }
  return bytes;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::string number(std::size_t value) {
  return bytes_of({static_cast<T>(value)});
}

inline std::string npy(const std::string& type, const std::string& order, const std::string& shape,
                       const std::string& data, char version = 1) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY") + version + '\0' +
         number<std::uint32_t>(header.size()).substr(0, version == 1 ? 2 : 4) + header + data;
}

using Members = std::vector<std::pair<std::string, std::string>>;

/// With `zip64`, the sizes are in extra fields, as they must be above 4 GiB.
inline std::string zip(const Members& members, bool deflated = false, bool zip64 = false) {
  const auto u16 = number<std::uint16_t>;
  const auto u32 = number<std::uint32_t>;
  const auto u64 = number<std::uint64_t>;
  std::string entries;
  std::string directory;
  for (const auto& [name, data] : members) {
    const auto* bytes = reinterpret_cast<const Bytef*>(data.data());
    std::string packed(compressBound(data.size()), '\0');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, bytes, data.size());
    packed = deflated ? packed.substr(2, size - 6) : data;
    const std::string extra = zip64 ? u16(1) + u16(16) + u64(data.size()) + u64(packed.size()) : "";
    const std::string common = u16(45) + u16(0) + u16(deflated ? 8 : 0) + u32(0x210000) +
                               u32(crc32_z(0, bytes, data.size())) +
                               u32(zip64 ? ~0U : packed.size()) + u32(zip64 ? ~0U : data.size()) +
                               u16(name.size()) + u16(extra.size());
    for (const std::string& part :
         {"PK\1\2" + u16(45), common, std::string(10, '\0'), u32(entries.size()), name, extra})
      directory += part;
    for (const std::string& part : {"PK\3\4" + common, name, extra, packed}) entries += part;
  }
  return entries + directory + "PK\5\6" + u32(0) + u16(members.size()) + u16(members.size()) +
         u32(directory.size()) + u32(entries.size()) + u16(0);
}

/// An uncompressed EXR file of one row of floats, whose first pixel is at (5, -3). The channels
/// must be in alphabetical order.
inline std::string exr(const std::vector<std::pair<std::string, std::vector<float>>>& channels) {
  const auto u32 = number<std::uint32_t>;
  const auto attribute = [&](const std::string& name, const std::string& type,
                             const std::string& value) {
    return name + '\0' + type + '\0' + u32(value.size()) + value;
  };
  std::string list;
  std::string row;
  for (const auto& [name, values] : channels) {
    list += name + '\0' + bytes_of({2, 0, 1, 1});
    row += bytes_of(values);
  }
  const std::string window =
      bytes_of({5, -3, 4 + static_cast<int>(channels.front().second.size()), -3});
  const std::string header =
      "\x76\x2f\x31\x01" + u32(2) + attribute("channels", "chlist", list + '\0') +
      attribute("compression", "compression", {'\0'}) + attribute("dataWindow", "box2i", window) +
      attribute("displayWindow", "box2i", window) + attribute("lineOrder", "lineOrder", {'\0'}) +
      attribute("pixelAspectRatio", "float", bytes_of({1.0F})) +
      attribute("screenWindowCenter", "v2f", bytes_of({0.0F, 0.0F})) +
      attribute("screenWindowWidth", "float", bytes_of({1.0F})) + '\0';
  return header + number<std::uint64_t>(header.size() + 8) + bytes_of({-3}) + u32(row.size()) + row;
}

/// A unit square in the plane z = 2 with colors and normals, as `faces` of int indices. Its
/// properties are in an unusual order, and an unknown element comes first.
inline std::string ply(const std::string& format, const std::vector<std::vector<int>>& faces) {
  const bool text = format == "ascii";
  const auto put = [&](auto value) {
    return text ? std::to_string(value) + ' ' : bytes_of({value}, format == "binary_big_endian");
  };
  const std::string row_end = text ? "\n" : "";
  std::string file = "ply\nformat " + format + R"( 1.0
comment made by a test
element camera 1
property list uchar float matrix
element vertex 4
property uchar blue
property double z
property short y
property float x
property uchar red
property uint8 green
property float nx
property float ny
property float nz
element face )" + std::to_string(faces.size()) +
                     R"(
property int flags
property list uchar int vertex_indices
end_header
)" + put(std::uint8_t{2}) +
                     put(1.5F) + put(2.5F) + row_end;
  for (std::uint8_t i = 0; i < 4; ++i) {
    file +=
        put(i) + put(2.0) + put(static_cast<short>(i / 2)) + put(i == 1 || i == 2 ? 1.0F : 0.0F);
    file += put(std::uint8_t{255}) + put(std::uint8_t{10}) + put(0.0F) + put(0.0F) + put(1.0F) +
            row_end;
  }
  for (const std::vector<int>& face : faces) {
    file += put(7) + put(static_cast<std::uint8_t>(face.size()));
    for (const int index : face) file += put(index);
    file += row_end;
  }
  return file;
}

}  // namespace app::samples
