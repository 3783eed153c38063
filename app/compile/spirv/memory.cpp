#include <algorithm>
#include <set>

#include "compile/spirv/passes.hpp"

namespace app::spirv {
namespace {

using namespace spv;

struct Layout {
  std::size_t bytes = 0;
  std::size_t alignment = 1;

  [[nodiscard]] std::size_t stride() const {
    return (bytes + alignment - 1) / alignment * alignment;
  }
};

/// Follows std430, which Vulkan gives as the upper bound for shared memory.
Layout layout_of(const Module& module, Id type) {
  const Instruction& definition = module.definition(type);
  const Words& operands = definition.operands;
  switch (definition.op) {
    case OpTypeInt:
    case OpTypeFloat: return {operands[0] / 8, operands[0] / 8};
    case OpTypeVector: {
      const std::size_t scalar = layout_of(module, operands[0]).bytes;
      return {scalar * operands[1], scalar * (operands[1] == 2 ? 2 : 4)};
    }
    case OpTypeMatrix:
    case OpTypeArray: {
      const Layout element = layout_of(module, operands[0]);
      const std::size_t count =
          definition.op == OpTypeMatrix ? operands[1] : module.definition(operands[1]).operands[0];
      // The cap keeps nested arrays from overflowing, and is past every limit.
      return {std::min(element.stride(), std::size_t{1} << 30U) * count, element.alignment};
    }
    case OpTypeStruct: {
      Layout whole;
      for (const Id member : operands) {
        const Layout next = layout_of(module, member);
        whole = {Layout{whole.bytes, next.alignment}.stride() + next.bytes,
                 std::max(whole.alignment, next.alignment)};
      }
      return {whole.stride(), whole.alignment};
    }
    default: return {4, 4};  // a bool
  }
}

}  // namespace

std::size_t variable_bytes(const Module& module, StorageClass storage) {
  std::set<Id> used;
  for (const Instruction& instruction : module.code) {
    const Op op = instruction.op;
    if (op == OpAccessChain || op == OpLoad || op == OpStore ||
        (op >= OpAtomicLoad && op <= OpAtomicXor))
      used.insert(instruction.operands[0]);
  }
  std::size_t bytes = 0;
  for (const Id id : used) {
    const Instruction& variable = module.definition(id);
    if (variable.op == OpVariable && variable.operands[0] == storage)
      bytes += layout_of(module, module.pointee(id)).bytes;
  }
  return bytes;
}

}  // namespace app::spirv
