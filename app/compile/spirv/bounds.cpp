#include <spirv/unified1/GLSL.std.450.h>

#include "compile/bounds_violation.hpp"
#include "compile/spirv/passes.hpp"

namespace app::spirv {
namespace {

using namespace spv;

/// The arrays that share one check: a buffer, or all others of one kind and length.
struct Array {
  std::uint32_t kind = BoundsViolation::none;
  std::uint32_t length = 0;
  /// These say where a buffer of unknown length is.
  Id block = 0;
  std::uint32_t member = 0;

  auto operator<=>(const Array&) const = default;
};

bool writes_through_first_operand(Op op) {
  return op == OpStore || (op >= OpAtomicStore && op <= OpAtomicXor) || op == OpAtomicFAddEXT;
}

/// A thread keeps its highest index into each array, and compares that with the length only when
/// it ends. So a load costs no branch.
class IndexChecker {
 public:
  explicit IndexChecker(Module& module) : module_(module), uint_(module.uint_type()) {}

  void clamp_indices() {
    module_.rewrite([&](Instruction instruction) {
      Words& operands = instruction.operands;
      if (instruction.op == OpAccessChain) clamp_chain(instruction);
      if (instruction.op == OpVectorExtractDynamic)
        clamp({BoundsViolation::vector, module_.type_of(operands[0]).operands[1]}, operands[1]);
      if (writes_through_first_operand(instruction.op) && in_bounds_.contains(operands[0])) {
        append_guarded(instruction);
      } else {
        module_.append(instruction);
      }
    });
  }

  void report_at_returns(std::uint32_t binding) {
    const Id report = add_report_buffer(binding);
    const Id entry_point = module_.entry_point();
    Id function = 0;
    module_.rewrite([&](const Instruction& instruction) {
      if (instruction.op == OpFunction) function = instruction.result;
      if (instruction.op == OpReturn && function == entry_point) append_report(report);
      module_.append(instruction);
    });
  }

 private:
  Id number(std::uint32_t value) { return module_.constant(uint_, value); }
  Id less(Id a, Id b) { return module_.emit(OpULessThan, module_.bool_type(), {a, b}); }
  Id pointer_to(StorageClass storage, Id type) {
    return module_.declare(OpTypePointer, 0, {storage, type});
  }
  Id record_type() { return module_.declare(OpTypeVector, 0, {uint_, 4}); }

  Id length_of(const Array& array) {
    if (array.block == 0) return number(array.length);
    return module_.emit(OpArrayLength, uint_, {array.block, array.member});
  }

  /// Replaces `index` with one inside the array. Returns whether it was inside, or 0 if it always
  /// is.
  Id clamp(const Array& array, Id& index) {
    if (module_.constant_value(index).value_or(UINT32_MAX) < array.length) return 0;
    Id& highest = highest_[array];
    if (highest == 0) {
      highest = module_.add_global(OpVariable, pointer_to(StorageClassPrivate, uint_),
                                   {StorageClassPrivate, number(0)});
    }
    const Id given = module_.emit(OpBitcast, uint_, {index});
    const Id earlier = module_.emit(OpLoad, uint_, {highest});
    module_.append(
        {OpStore, 0, 0, {highest, module_.emit_glsl(GLSLstd450UMax, uint_, {earlier, given})}});
    const Id length = length_of(array);
    const Id last = module_.emit(OpISub, uint_, {length, number(1)});
    index = module_.emit_glsl(GLSLstd450UMin, uint_, {given, last});
    return less(given, length);
  }

  /// Shaderc's chains all start at a variable or a parameter.
  void clamp_chain(Instruction& chain) {
    const Id base = chain.operands[0];
    const std::uint32_t storage = module_.type_of(base).operands[0];
    const bool buffer = storage == StorageClassStorageBuffer;
    const std::uint32_t kind = buffer ? BoundsViolation::first_buffer +
                                            module_.decoration(base, DecorationBinding).value_or(0)
                               : storage == StorageClassWorkgroup ? BoundsViolation::shared
                                                                  : BoundsViolation::local;
    Id type = module_.pointee(base);
    std::uint32_t member = 0;
    for (Id& index : std::span(chain.operands).subspan(1)) {
      const Instruction& outer = module_.definition(type);
      if (outer.op == OpTypeStruct) {
        member = module_.constant_value(index).value_or(0);
        type = outer.operands[member];
        continue;
      }
      type = outer.operands[0];
      const Id inside = clamp(describe(outer, kind, base, member), index);
      if (buffer && inside != 0) {
        Id& all = in_bounds_[chain.result];
        all = all == 0 ? inside : module_.emit(OpLogicalAnd, module_.bool_type(), {all, inside});
      }
    }
  }

  [[nodiscard]] Array describe(const Instruction& type, std::uint32_t kind, Id block,
                               std::uint32_t member) const {
    switch (type.op) {
      case OpTypeRuntimeArray: return {kind, 0, block, member};
      case OpTypeArray: return {kind, module_.definition(type.operands[1]).operands[0]};
      case OpTypeVector: return {BoundsViolation::vector, type.operands[1]};
      default: return {kind, type.operands[1]};  // the columns of a matrix
    }
  }

  void append_guarded(const Instruction& write) {
    const Id old_value = module_.emit_if(in_bounds_.at(write.operands[0]), [&]() -> Id {
      if (write.result != 0) return module_.emit(write.op, write.type, write.operands);
      module_.append(write);
      return 0;
    });
    if (write.result != 0) module_.append({OpCopyObject, write.type, write.result, {old_value}});
  }

  Id add_report_buffer(std::uint32_t binding) {
    const Id block = module_.add_global(OpTypeStruct, 0, {record_type()});
    module_.decorate(block, DecorationBlock);
    module_.preamble.push_back({OpMemberDecorate, 0, 0, {block, 0, DecorationOffset, 0}});
    const Id report = module_.add_global(OpVariable, pointer_to(StorageClassStorageBuffer, block),
                                         {StorageClassStorageBuffer});
    module_.decorate(report, DecorationDescriptorSet, {0});
    module_.decorate(report, DecorationBinding, {binding});
    return report;
  }

  void append_report(Id report) {
    for (const auto& [array, highest] : highest_) {
      const Id index = module_.emit(OpLoad, uint_, {highest});
      const Id length = length_of(array);
      module_.emit_if(module_.emit(OpUGreaterThanEqual, module_.bool_type(), {index, length}), [&] {
        const Id record = module_.emit(OpCompositeConstruct, record_type(),
                                       {index, length, number(0), number(array.kind)});
        const Id place =
            module_.emit(OpAccessChain, pointer_to(StorageClassStorageBuffer, record_type()),
                         {report, number(0)});
        module_.append({OpStore, 0, 0, {place, record}});
        return Id{0};
      });
    }
  }

  Module& module_;
  Id uint_;
  /// The variable that holds each array's highest index.
  std::map<Array, Id> highest_;
  /// For each pointer into a buffer, the value that says whether its indices were in bounds.
  std::unordered_map<Id, Id> in_bounds_;
};

}  // namespace

void check_indices(Module& module, std::uint32_t report_binding) {
  IndexChecker checker(module);
  checker.clamp_indices();
  checker.report_at_returns(report_binding);
}

}  // namespace app::spirv
