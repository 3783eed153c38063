#pragma once

#include <cstdint>
#include <span>

namespace app {

/// Calls `visit` with each instruction's opcode and operands. The module must be valid SPIR-V.
template <class Visitor>
void for_each_instruction(std::span<const std::uint32_t> code, Visitor visit) {
  constexpr std::size_t header_words = 5;
  for (code = code.subspan(header_words); !code.empty(); code = code.subspan(code[0] >> 16U)) {
    visit(code[0] & 0xffffU, code.subspan(1, (code[0] >> 16U) - 1));
  }
}

}  // namespace app
