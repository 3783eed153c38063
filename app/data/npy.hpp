#pragma once

#include "data/dataset.hpp"
#include "data/records.hpp"
#include "support/errors.hpp"

namespace app {

struct StructType;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads a plain array in NumPy's format, versions 1 to 3, in either byte order and either axis
/// order. Float64 and the types that an Array cannot hold become `otherwise`, and a value that does
/// not fit it is refused. Throws an InputError that names the file.
Array read_npy(const InputFile& file, Scalar otherwise = Scalar::f32);

/// Reads any array of numbers from `source`, which is all or part of `file`. A structured array
/// becomes a table.
Dataset read_npy_dataset(const InputFile& file, const ByteSource& source,
                         const ReadOptions& options);

/// Reads the arrays of numbers in a .npz archive.
std::vector<Dataset> read_npz(const InputFile& file, const ReadOptions& options);

/// The array is valid, but holds text or Python objects.
struct NotNumbers : InputError {
  using InputError::InputError;
};

/// With `structure`, the last axis counts the words of each struct, and the file gets its fields.
void write_npy(const std::filesystem::path& path, const Array& array,
               const StructType* structure = nullptr);

/// Writes an array that is never whole in memory: `produce` gives its elements, of type `given`, to
/// the sink. The file holds them as `stored`.
void write_npy(const std::filesystem::path& path, const ArrayShape& shape, Scalar given,
               Scalar stored, const std::function<void(const Sink&)>& produce,
               const StructType* structure = nullptr);

}  // namespace app
