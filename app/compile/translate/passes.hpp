#pragma once

// The steps of translate_kernel(). Each edits the tokens of a user's kernel.

#include "compile/translate/outline.hpp"

namespace app::translate {

struct Context {
  /// The pass's bindings and arguments.
  Names given;
  /// What comes before the user's code, the user's code, and both.
  Outline dialect;
  Outline own;
  Outline all;
  /// The steps add lines to this, which go before the user's code.
  std::string preface;
};

/// Rewrites literals, swizzles, `^^`, `.length()`, and names that C++ reserves.
void spell_expressions_in_cuda(Tokens& tokens, Context& context);
/// Gives structs `==`, and lets their fields be named like swizzles.
void complete_structs(Tokens& tokens, Context& context);
/// Makes functions and global constants fit to be the members of a struct, and gives variables
/// GLSL's scope.
void spell_declarations_in_cuda(Tokens& tokens, Context& context);
/// Turns each array into a `tandem::Array`, which checks its indices and is a value as in GLSL.
void wrap_arrays(Tokens& tokens, Context& context);
/// Rewrites `out` and `inout` parameters.
void spell_out_parameters(Tokens& tokens, Context& context);

/// Renames a function that the kernel defines with a built-in one's parameters, which glslang would
/// refuse. The built-in function's other overloads get the new name too.
void allow_redefinitions(Tokens& tokens, Context& context);
/// Drops `const` from the globals that call functions which the dialect has replaced.
void relax_constants(Tokens& tokens, Context& context);
/// If the kernel uses texture() or its relatives, prepares those, and renames the images in
/// `bindings`, which is the definition of TANDEM_BINDINGS.
void provide_samplers(Tokens& tokens, Context& context, Tokens& bindings);

}  // namespace app::translate
