#pragma once

// Reads the names and types of a kernel's parameters from the DWARF in PTX that was compiled for
// debugging. The compiler has then dealt with macros, typedefs and templates.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace app::native {

struct Variable;

struct Type {
  enum class Kind {
    other,  ///< void, a union, a bit field or a function
    boolean,
    integer,
    unsigned_integer,
    real,
    surface,
    texture,
    pointer,
    array,
    record
  };

  Kind kind = Kind::other;
  /// The type as the source spells it, without const.
  std::string name = "void";
  std::size_t size = 0;
  /// A record's members, or else the one thing that a pointer points to or an array repeats.
  std::vector<Variable> members;
  bool is_const = false;
};

struct Variable {
  std::string name;
  Type type;
  /// A member's offset in its record.
  std::size_t offset = 0;
};

class DebugInfo {
 public:
  explicit DebugInfo(std::string_view ptx);

  [[nodiscard]] std::vector<Variable> parameters(const std::string& kernel_symbol) const;
  /// Returns a variable without a name if the symbol is the compiler's own.
  [[nodiscard]] Variable variable(const std::string& symbol) const;

 private:
  struct Entry {
    std::uint64_t tag = 0;
    std::map<std::uint64_t, std::uint64_t> numbers;
    std::map<std::uint64_t, std::string> texts;
    std::vector<std::size_t> children;

    [[nodiscard]] std::uint64_t number(std::uint64_t attribute) const;
    [[nodiscard]] std::string text(std::uint64_t attribute) const;
  };

  [[nodiscard]] const Entry* find(std::uint64_t tag, const std::string& symbol) const;
  /// Pointers are followed only so many times, since a struct may point to itself.
  [[nodiscard]] Variable variable_of(const Entry& entry, int pointers) const;
  [[nodiscard]] Type type_of(const Entry& user, int pointers) const;
  [[nodiscard]] Type record_of(const Entry& entry, int pointers) const;

  /// The entries by their offsets, which is how they refer to one another.
  std::map<std::size_t, Entry> entries_;
};

}  // namespace app::native
