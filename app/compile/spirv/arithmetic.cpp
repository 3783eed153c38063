#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

#include "compile/spirv/passes.hpp"

namespace app::spirv {
namespace {

using namespace spv;

/// Appends operations whose operands and results all have one scalar or vector type.
struct Expression {
  Module& module;
  Id type;

  Id operator()(Op op, Words operands) const { return module.emit(op, type, std::move(operands)); }
  Id operator()(GLSLstd450 function, Words arguments) const {
    return module.emit_glsl(function, type, std::move(arguments));
  }
  [[nodiscard]] Id test(Op comparison, Words operands) const {
    return module.emit(comparison, module.shaped_like(type, module.bool_type()),
                       std::move(operands));
  }
  [[nodiscard]] Id bits(std::uint32_t value) const { return module.constant(type, value); }
  [[nodiscard]] Id number(float value) const { return bits(std::bit_cast<std::uint32_t>(value)); }
  /// A NaN becomes `low`.
  [[nodiscard]] Id clamp(Id value, Id low, Id high) const {
    return (*this)(GLSLstd450NMin, {(*this)(GLSLstd450NMax, {value, low}), high});
  }
};

/// Returns the scalar type of a scalar or vector type.
const Instruction& scalar_of(const Module& module, Id type) {
  const Instruction& shape = module.definition(type);
  return shape.op == OpTypeVector ? module.definition(shape.operands[0]) : shape;
}

bool has_32_bits(const Module& module, Id type) {
  const Instruction& scalar = scalar_of(module, type);
  return (scalar.op == OpTypeFloat || scalar.op == OpTypeInt) && scalar.operands[0] == 32;
}

/// Rewrites the code. `replace` returns the value that stands for an instruction's, or 0 to keep
/// it.
void replace_values(Module& module, Id (*replace)(const Expression&, const Instruction&)) {
  module.rewrite([&](const Instruction& instruction) {
    const bool numeric = instruction.type != 0 && has_32_bits(module, instruction.type);
    const Id value = numeric ? replace({module, instruction.type}, instruction) : 0;
    module.append(value == 0
                      ? instruction
                      : Instruction{OpCopyObject, instruction.type, instruction.result, {value}});
  });
}

/// Adding and then subtracting 1.5 × 2^13 times a value's own power of two rounds it to 11 bits.
Id round_to_half(Module& module, Id value) {
  const Expression real{module, module.definition(value).type};
  const Expression whole{module, module.shaped_like(real.type, module.uint_type())};
  const Id exponent = whole(OpBitwiseAnd, {whole(OpBitcast, {value}), whole.bits(0x7f800000)});
  const Id power =
      whole(GLSLstd450UClamp, {exponent, whole.number(0x1p-14F), whole.number(0x1p16F)});
  const Id offset = real(OpBitcast, {whole(OpIAdd, {power, whole.bits(0x06c00000)})});
  const Id rounded = real(OpFSub, {real(OpFAdd, {value, offset}), offset});
  const Id too_large =
      real.test(OpFOrdGreaterThan, {real(GLSLstd450FAbs, {rounded}), real.number(65504)});
  return real(OpSelect, {too_large, real(OpFMul, {rounded, real.number(0x1p127F)}), rounded});
}

Id round_to_byte(Module& module, Id value) {
  const Expression real{module, module.definition(value).type};
  const Id level =
      real(OpFMul, {real.clamp(value, real.number(0), real.number(1)), real.number(255)});
  return real(OpFMul, {real(GLSLstd450RoundEven, {level}), real.number(1.0F / 255)});
}

void round_stores(Module& module, ImageFormat format, Id (*round)(Module&, Id)) {
  module.rewrite([&](Instruction instruction) {
    Words& operands = instruction.operands;
    const bool stores =
        instruction.op == OpImageWrite && module.type_of(operands[0]).operands[6] == format;
    const bool packs = instruction.op == OpExtInst && operands[1] == GLSLstd450PackHalf2x16 &&
                       format == ImageFormatRgba16f;
    if (stores || packs) operands[2] = round(module, operands[2]);
    module.append(instruction);
  });
}

/// Drivers do not fuse what they may not reorder, so the fusing is done here.
Id fuse(const Expression& make, const Instruction& sum) {
  const Module& module = make.module;
  const auto is_precise = [&](Id id) { return module.decoration(id, DecorationNoContraction); };
  for (const std::size_t side : {0, 1}) {
    const Instruction& product = module.definition(sum.operands[side]);
    if (product.op != OpFMul && product.op != OpVectorTimesScalar) continue;
    if (is_precise(sum.result) || is_precise(product.result)) continue;
    Words terms{product.operands[0], product.operands[1], sum.operands[1 - side]};
    if (product.op == OpVectorTimesScalar)
      terms[1] =
          make(OpCompositeConstruct, Words(module.definition(sum.type).operands[1], terms[1]));
    Id& subtracted = terms[side == 0 ? 2 : 0];
    if (sum.op == OpFSub) subtracted = make(OpFNegate, {subtracted});
    return make(GLSLstd450Fma, terms);
  }
  return 0;
}

/// These are the formulas of kernels/vectors.cuh.
Id replace_function(const Expression& make, std::uint32_t function, const Words& x) {
  switch (function) {
    case GLSLstd450FMin: return make(GLSLstd450NMin, x);
    case GLSLstd450FMax: return make(GLSLstd450NMax, x);
    case GLSLstd450FClamp: return make.clamp(x[0], x[1], x[2]);
    case GLSLstd450SClamp: return make(GLSLstd450SMin, {make(GLSLstd450SMax, {x[0], x[1]}), x[2]});
    case GLSLstd450UClamp: return make(GLSLstd450UMin, {make(GLSLstd450UMax, {x[0], x[1]}), x[2]});
    case GLSLstd450Fract: return make(OpFSub, {x[0], make(GLSLstd450Floor, {x[0]})});
    case GLSLstd450FMix: {
      const Id rest = make(GLSLstd450Fma, {make(OpFNegate, {x[2]}), x[0], x[0]});
      return make(GLSLstd450Fma, {x[2], x[1], rest});
    }
    case GLSLstd450SmoothStep: {
      const Id share = make(OpFDiv, {make(OpFSub, {x[2], x[0]}), make(OpFSub, {x[1], x[0]})});
      const Id t = make.clamp(share, make.number(0), make.number(1));
      return make(OpFMul, {make(OpFMul, {t, t}),
                           make(GLSLstd450Fma, {t, make.number(-2), make.number(3)})});
    }
    default: return 0;
  }
}

Id replace_with_c(const Expression& make, const Instruction& instruction) {
  const Words& x = instruction.operands;
  switch (instruction.op) {
    case OpSMod: return make(OpISub, {x[0], make(OpIMul, {make(OpSDiv, x), x[1]})});
    case OpFAdd:
    case OpFSub: return fuse(make, instruction);
    case OpExtInst: return replace_function(make, x[1], Words(x.begin() + 2, x.end()));
    default: return 0;
  }
}

/// Sums of products, such as dot(), are left out: they have no order to keep, and should fuse.
bool must_stay_exact(const Module& module, const Instruction& instruction) {
  if (instruction.op == OpExtInst) {
    constexpr std::array functions{GLSLstd450Fma,  GLSLstd450Exp,  GLSLstd450Exp2, GLSLstd450Log,
                                   GLSLstd450Log2, GLSLstd450Sqrt, GLSLstd450NMin, GLSLstd450NMax};
    return scalar_of(module, instruction.type).op == OpTypeFloat &&
           std::ranges::count(functions, instruction.operands[1]) != 0;
  }
  return std::ranges::count(std::array{OpFAdd, OpFSub, OpFMul, OpVectorTimesScalar},
                            instruction.op) != 0;
}

Id saturate_conversion(const Expression& make, const Instruction& conversion) {
  const Id value = conversion.operands[0];
  const Expression real{make.module, make.module.definition(value).type};
  if (!has_32_bits(make.module, real.type)) return 0;
  const bool is_signed = conversion.op == OpConvertFToS;
  const float end = is_signed ? 0x1p31F : 0x1p32F;
  const Id within =
      real.clamp(value, real.number(is_signed ? -end : 0), real.number(end - end * 0x1p-24F));
  Id result = make(conversion.op, {within});
  result = make(OpSelect, {real.test(OpFOrdGreaterThanEqual, {value, real.number(end)}),
                           make.bits(is_signed ? INT32_MAX : UINT32_MAX), result});
  return is_signed ? make(OpSelect, {real.test(OpIsNan, {value}), make.bits(0), result}) : result;
}

Id saturate_shift(const Expression& make, const Instruction& shift) {
  const Expression counts{make.module, make.module.shaped_like(make.type, make.module.uint_type())};
  if (!has_32_bits(make.module, make.module.definition(shift.operands[1]).type)) return 0;
  const Id count = counts(OpBitcast, {shift.operands[1]});
  const Id shifted =
      make(shift.op, {shift.operands[0], counts(GLSLstd450UMin, {count, counts.bits(31)})});
  if (shift.op == OpShiftRightArithmetic) return shifted;
  return make(OpSelect,
              {counts.test(OpULessThan, {count, counts.bits(32)}), shifted, make.bits(0)});
}

Id replace_with_cuda(const Expression& make, const Instruction& instruction) {
  switch (instruction.op) {
    case OpConvertFToS:
    case OpConvertFToU: return saturate_conversion(make, instruction);
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic: return saturate_shift(make, instruction);
    default: return 0;
  }
}

}  // namespace

void use_c_arithmetic(Module& module) {
  replace_values(module, replace_with_c);
  round_stores(module, ImageFormatRgba16f, round_to_half);
  for (const Instruction& instruction : module.code) {
    if (must_stay_exact(module, instruction))
      module.decorate(instruction.result, DecorationNoContraction);
  }
}

void preserve_special_values(Module& module) {
  std::vector<Instruction>& preamble = module.preamble;
  const auto insert_at = [&](Op section, const Instruction& added) {
    preamble.insert(std::ranges::find(preamble, section, &Instruction::op), added);
  };
  constexpr std::array<char, 24> extension{"SPV_KHR_float_controls"};
  const auto name = std::bit_cast<std::array<std::uint32_t, 6>>(extension);
  insert_at(OpCapability, {OpCapability, 0, 0, {CapabilitySignedZeroInfNanPreserve}});
  insert_at(OpExtInstImport, {OpExtension, 0, 0, Words(name.begin(), name.end())});
  insert_at(
      OpExecutionMode,
      {OpExecutionMode, 0, 0, {module.entry_point(), ExecutionModeSignedZeroInfNanPreserve, 32}});
}

void use_cuda_conversions(Module& module) {
  replace_values(module, replace_with_cuda);
  round_stores(module, ImageFormatRgba8, round_to_byte);
}

}  // namespace app::spirv
