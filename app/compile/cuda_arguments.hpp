#pragma once

#include "compile/source.hpp"
#include "plan/frame.hpp"

namespace app {

/// One value among a CUDA kernel's parameters.
struct CudaField {
  enum class Source {
    report,   ///< The address of the kernel's BoundsViolation.
    handle,   ///< The pointer or surface of the binding `index`.
    length,   ///< The number of elements of the binding `index`.
    sides,    ///< Its width, height and depth.
    words,    ///< The arguments from the word `index` on, as they are.
    integer,  ///< This and the rest convert the word `index` to another type.
    boolean,
    half,
    real64
  };

  Source source = Source::words;
  std::size_t index = 0;
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// The addresses that a plan's kernels are given.
struct CudaAddresses {
  /// The pointer or surface of each resource.
  std::span<const std::uint64_t> handles;
  /// The GPU's address of the plan's bounds reports.
  std::uint64_t reports = 0;
};

/// Where a CUDA kernel takes the pass's bindings and arguments.
struct CudaArgumentLayout {
  std::vector<CudaField> fields;
  std::size_t size = 0;

  [[nodiscard]] std::vector<std::byte> pack(const Plan& plan, const Dispatch& dispatch,
                                            const CudaAddresses& addresses) const;
};

/// Returns the layout of the one parameter of a kernel in the dialect, or of Tandem's own native
/// ones. kernels/entry.cu declares it.
CudaArgumentLayout standard_layout(const Kernel& kernel);

/// A __constant__ variable that is filled before each launch.
struct CudaConstant {
  std::string symbol;
  CudaArgumentLayout value;
  /// If this is set, the variable gets a copy of that binding's buffer instead.
  std::optional<std::size_t> buffer;
};

}  // namespace app
