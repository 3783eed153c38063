#pragma once

// How each language spells the elements of buffers.

#include "compile/source.hpp"

namespace app {

/// Returns the format that the kernel sees in a binding.
ElementFormat bound_format(const Plan& plan, const Binding& binding);

/// Tells whether a buffer's elements lie closer together than GLSL could declare them.
inline bool is_packed(ElementFormat format) {
  return format.structure == nullptr && (size_of(format.scalar) < 4 || format.channels == 3);
}

/// Returns an element's type in the dialect. GLSL gets the type that bytes and halves widen to, and
/// CUDA one from kernels/buffers.cuh.
std::string dialect_type(ElementFormat format, Language language);

/// Returns an element's type in plain CUDA, such as "uchar4".
std::string cuda_type(ElementFormat format);

/// Returns the structs that the plan's buffers hold.
std::vector<const StructType*> structs_of(const Plan& plan);

enum class Spelling { glsl, dialect_cuda, plain_cuda };

/// Returns the struct's definition, on one line.
std::string struct_definition(const StructType& type, Spelling spelling);

/// Throws a CompileError if the code applies an atomic operation to a buffer of bytes or halves.
void refuse_narrow_atomics(const Plan& plan, const Pass& pass, std::string_view code);

}  // namespace app
