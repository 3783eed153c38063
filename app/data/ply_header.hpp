#pragma once

#include "data/records.hpp"

namespace app::ply {

struct Property {
  std::string name;
  const NumberType* type = nullptr;
  /// Only a list has this.
  const NumberType* length_type = nullptr;
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties;
};

enum class Encoding { text, little_endian, big_endian };

struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
  /// Where the elements begin in the file.
  std::size_t size = 0;
};

/// Throws an InputError if the header is wrong, or declares more than the file can hold.
Header read_header(const InputFile& file);

}  // namespace app::ply
