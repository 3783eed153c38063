#pragma once

#include <map>
#include <set>

#include "compile/translate/tokens.hpp"

namespace app::translate {

using Names = std::set<std::string, std::less<>>;

/// What a source declares, as far as its tokens show. Every branch of an #if counts.
struct Outline {
  /// Adds what the tokens declare.
  void read(const Tokens& tokens);

  /// Returns the type that a macro stands for, or the word itself if it is no macro.
  [[nodiscard]] std::string_view resolve(std::string_view word) const;
  /// Tells whether the word is a built-in type, a struct, or a macro for one of those.
  [[nodiscard]] bool is_type(std::string_view word) const;
  /// Returns the identifiers from `first` to before `end`, and those in the macros among them.
  /// A member's name comes with its dot.
  [[nodiscard]] Names reached(const Tokens& tokens, std::size_t first, std::size_t end) const;

  struct Macro {
    /// It has parameters.
    bool called = false;
    /// The identifiers of its replacement, without the parameters.
    Names words;
    /// Its replacement, if that is one token.
    std::string alias;
  };

  std::map<std::string, Macro, std::less<>> macros;
  Names structs;
  /// The functions that are defined outside structs and macros.
  Names functions;
};

/// Returns the functions of kernels/dialect.cuh, most of which macros define.
Names dialect_functions(const Tokens& tokens);

/// Tells whether the token is the name in a function's definition or prototype, which `follower`
/// tells apart.
bool names_function(const Tokens& tokens, std::size_t i, std::string_view follower = "{");

/// Returns the position of each name that the declaration with the first name `first` declares.
std::vector<std::size_t> declared_names(const Tokens& tokens, std::size_t first);

/// Returns the position after any `[...]` at `i`.
std::size_t skip_lengths(const Tokens& tokens, std::size_t i);

/// Returns the position of the first name in a declaration of variables that starts with `const` at
/// `i`, outside all functions. Returns 0 for anything else.
std::size_t global_constant_at(const Tokens& tokens, std::size_t i);

}  // namespace app::translate
