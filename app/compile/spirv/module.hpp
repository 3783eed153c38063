#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace app::spirv {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

struct Instruction {
  spv::Op op = spv::OpNop;
  /// These two are 0 for an instruction that has none.
  Id type = 0;
  Id result = 0;
  Words operands;

  auto operator<=>(const Instruction&) const = default;
};

/// A SPIR-V module that can be queried and rewritten. It must be valid and have one entry point.
class Module {
 public:
  explicit Module(std::span<const std::uint32_t> words);
  [[nodiscard]] Words words() const;

  /// Everything before the types: capabilities, the entry point, names and decorations.
  std::vector<Instruction> preamble;
  /// Types, constants and global variables.
  std::vector<Instruction> globals;
  /// The functions.
  std::vector<Instruction> code;

  [[nodiscard]] const Instruction& definition(Id id) const { return definitions_.at(id); }
  [[nodiscard]] const Instruction& type_of(Id value) const {
    return definition(definition(value).type);
  }
  /// Returns the type that a pointer points to.
  [[nodiscard]] Id pointee(Id pointer) const { return type_of(pointer).operands[1]; }
  /// Returns the value of a 32-bit scalar constant, or nothing for any other id.
  [[nodiscard]] std::optional<std::uint32_t> constant_value(Id id) const;
  /// Returns a decoration's first operand, or 0 if it has none. Returns nothing if it is absent.
  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which) const;
  [[nodiscard]] Id entry_point() const;

  /// Returns the type or constant with this definition, and adds it if it is new.
  Id declare(spv::Op op, Id type, Words operands);
  /// Adds a global that is distinct from any other with the same definition.
  Id add_global(spv::Op op, Id type, Words operands);
  void decorate(Id id, spv::Decoration which, const Words& operands = {});
  /// Gives `to` all the decorations of `from` and of its members.
  void copy_decorations(Id from, Id to);
  /// Adds the capability if it is new.
  void require(spv::Capability capability);

  Id uint_type() { return declare(spv::OpTypeInt, 0, {32, 0}); }
  Id bool_type() { return declare(spv::OpTypeBool, 0, {}); }
  /// Returns `scalar`, as a vector if `type` is one.
  Id shaped_like(Id type, Id scalar);
  /// Returns a constant of a 32-bit scalar or vector type with `bits` in every component.
  Id constant(Id type, std::uint32_t bits);

  /// Rebuilds the code. `visit` sees each instruction in turn, and appends whatever replaces it.
  void rewrite(const std::function<void(const Instruction&)>& visit);
  void append(const Instruction& instruction);
  /// Appends an instruction with a new result, and returns that.
  Id emit(spv::Op op, Id type, Words operands);
  /// Appends a call of a function in GLSL.std.450.
  Id emit_glsl(std::uint32_t function, Id type, Words arguments);
  /// Appends what `body` appends, to run only if `condition` holds. If `body` returns a value, this
  /// returns one that equals it where it ran, and zero elsewhere.
  Id emit_if(Id condition, const std::function<Id()>& body);
  /// Appends a loop that feeds the integer that `step` returns back to it, starting with `first`,
  /// until the value stays the same. Returns that value.
  Id emit_until_unchanged(Id first, const std::function<Id(Id)>& step);

 private:
  void index(const Instruction& instruction);

  Words header_;
  Id next_id_;
  Id glsl_ = 0;
  std::unordered_map<Id, Instruction> definitions_;
  std::map<std::pair<Id, std::uint32_t>, std::uint32_t> decorations_;
  /// Types and constants, by their definitions without the result.
  std::map<Instruction, Id> declared_;
  /// The label of the block that is being appended to.
  Id block_ = 0;
};

/// Returns the string that starts at the first word.
inline std::string string_at(std::span<const std::uint32_t> words) {
  return reinterpret_cast<const char*>(words.data());
}

}  // namespace app::spirv
