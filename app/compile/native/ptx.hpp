#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace app::native {

/// Returns the names, directives and numbers of a line of PTX, without its comment.
std::vector<std::string_view> words_of(std::string_view line);
std::size_t number_in(std::string_view word);

/// A kernel, function or variable that a PTX module declares.
struct PtxSymbol {
  enum class Kind { kernel, function, global, constant, shared };

  Kind kind = Kind::function;
  bool external = false;
  /// The variable has contents other than zeros.
  bool initialized = false;
  std::size_t shared_bytes = 0;
  /// A kernel's parameters lie at these offsets in a block of `parameter_bytes`.
  std::vector<std::size_t> parameter_offsets;
  std::size_t parameter_bytes = 0;
  /// A kernel's __launch_bounds__, or 0.
  std::size_t max_threads = 0;
  std::set<std::string, std::less<>> words;
};

using PtxSymbols = std::map<std::string, PtxSymbol, std::less<>>;

PtxSymbols read_ptx(std::string_view ptx);

/// Returns a kernel, and all that it uses directly or through other functions.
PtxSymbols reachable_from(const PtxSymbols& module, const std::string& kernel);

/// Returns a symbol's name in C++, such as "ns::blur<float>", without parameters or result.
std::string source_name(const std::string& symbol);

}  // namespace app::native
