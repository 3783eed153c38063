#pragma once

// What Tandem changes in, and reads from, the SPIR-V that shaderc makes.

#include "compile/packed_buffer.hpp"
#include "compile/spirv/module.hpp"

namespace app::spirv {

/// Gives C's meaning to the operations that GLSL leaves to the driver. A multiply may still fuse
/// with an add, but nothing is reordered. Stores to half floats round to the nearest.
void use_c_arithmetic(Module& module);

/// Gives CUDA's results to what C leaves undefined too: a conversion to an integer saturates, a
/// shift by 32 bits or more shifts everything out, and a store to rgba8 rounds to the nearest.
void use_cuda_conversions(Module& module);

/// Forbids the rewrites that are wrong for NaN, infinity or -0, such as that of x - x to 0.
void preserve_special_values(Module& module);

/// Keeps every index within its array, and drops stores outside a buffer. A thread that used a bad
/// index writes a BoundsViolation to a storage buffer, which this adds at `report_binding`.
void check_indices(Module& module, std::uint32_t report_binding);

/// Makes the shader's accesses reach the packed elements. OpenGL has no 8- or 16-bit storage, so
/// those go through 32-bit words. Throws std::invalid_argument for an access that cannot.
void pack_buffer(Module& module, const PackedBuffer& buffer);

/// Returns the total size of the variables in a storage class that the code uses.
std::size_t variable_bytes(const Module& module, spv::StorageClass storage);

}  // namespace app::spirv
