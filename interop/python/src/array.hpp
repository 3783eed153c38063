#pragma once

// Describes Python's arrays to the viewer, by way of DLPack or an array interface.

#include <nanobind/nanobind.h>
#include <tandem/array_view.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace tandem::python {

namespace nb = nanobind;

struct Array {
  ArrayView view;
  /// The CUDA device that holds the array, if the producer tells.
  std::optional<int> device;
  /// Keeps the memory alive.
  nb::object source;
  /// Whether the producer could reuse the memory out of the order of `view.stream`. If so, `source`
  /// is kept until the array has been read.
  bool hold = false;
};

/// Reads a capsule from __dlpack__. Device memory is ready on `stream`.
Array from_capsule(nb::object capsule, std::uintptr_t stream, bool hold);

/// Reads an object through the capsule in its type's __dlpack_c_exchange_api__, which also tells
/// the producer's current stream. Returns nothing if the producer's DLPack is of another version.
std::optional<Array> from_exchange_api(nb::handle object, nb::handle api);

/// Reads the __cuda_array_interface__ of `source`, or without a stream its __array_interface__.
Array from_interface(nb::object source, const nb::dict& interface,
                     std::optional<std::uintptr_t> stream, bool hold);

}  // namespace tandem::python
