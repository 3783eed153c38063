#pragma once

#include <cstdint>
#include <span>

namespace app {

/// The opcodes that Tandem reads, from the SPIR-V specification.
enum class Op : std::uint16_t {
  name = 5,
  member_name = 6,
  execution_mode = 16,
  type_int = 21,
  type_float = 22,
  type_vector = 23,
  type_image = 25,
  type_array = 28,
  type_struct = 30,
  type_pointer = 32,
  constant = 43,
  variable = 59,
  access_chain = 65,
  decorate = 71,
  member_decorate = 72,
};

/// Calls `visit` with each instruction's opcode and operands. The module must be valid SPIR-V.
template <class Visitor>
void for_each_instruction(std::span<const std::uint32_t> code, Visitor visit) {
  constexpr std::size_t header_words = 5;
  for (code = code.subspan(header_words); !code.empty(); code = code.subspan(code[0] >> 16U)) {
    visit(static_cast<Op>(code[0] & 0xffffU), code.subspan(1, (code[0] >> 16U) - 1));
  }
}

}  // namespace app
