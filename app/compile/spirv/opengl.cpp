#include "compile/spirv/passes.hpp"

namespace app::spirv {

void convert_to_opengl(Module& module) {
  using namespace spv;
  for (Instruction& global : module.globals) {
    if (global.op != OpTypePointer && global.op != OpVariable) continue;
    if (global.operands[0] != StorageClassPushConstant) continue;
    global.operands[0] = StorageClassUniform;
    if (global.op == OpVariable) module.decorate(global.result, DecorationBinding, {0});
  }
  for (Instruction& instruction : module.preamble) {
    Words& operands = instruction.operands;
    // Row 0 of a target is the first in memory on both APIs, which OpenGL calls the bottom.
    if (instruction.op == OpExecutionMode && operands[1] == ExecutionModeOriginUpperLeft)
      operands[1] = ExecutionModeOriginLowerLeft;
    if (instruction.op != OpDecorate || operands[1] != DecorationBuiltIn) continue;
    if (operands[2] == BuiltInVertexIndex) operands[2] = BuiltInVertexId;
    if (operands[2] == BuiltInInstanceIndex) operands[2] = BuiltInInstanceId;
  }
}

}  // namespace app::spirv
