#include "compile/spirv/atomics.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "compile/source.hpp"

namespace app::spirv {
namespace {

using namespace spv;

bool is_atomic(Op op) {
  return (op >= OpAtomicExchange && op <= OpAtomicXor) || op == OpAtomicFAddEXT ||
         op == OpAtomicFMinEXT || op == OpAtomicFMaxEXT;
}

bool is_wide(const Instruction& type) {
  return (type.op == OpTypeInt || type.op == OpTypeFloat) && type.operands[0] == 64;
}

bool compares(Op op) { return op == OpAtomicUMin || op == OpAtomicUMax; }

/// SPIR-V cannot cast a pointer, and OpenGL refuses two views of one binding. So each variable
/// concerned is replaced by one that holds integers, and all its loads and stores convert.
class AtomicLowering {
 public:
  AtomicLowering(Module& module, const DeviceTraits& device, const std::string& label)
      : module_(module), device_(device), label_(label) {}

  void run() {
    for (const Instruction& each : module_.code) {
      if (!is_unsupported(each) || can_carry(each)) continue;
      Id& bits = replaced_[variable_of(each.operands[0])].types[each.type];
      if (bits == 0 || !compares(each.op)) bits = bits_type(each);
    }
    for (auto& [variable, replacement] : replaced_) replace(variable, replacement);
    module_.rewrite([&](const Instruction& each) { visit(each); });
    const bool adds_floats =
        std::ranges::count(module_.code, OpAtomicFAddEXT, &Instruction::op) > 0;
    std::erase_if(module_.preamble, [&](const Instruction& each) {
      const Words& x = each.operands;
      if (each.op == OpExtension) {
        return string_at(x) == "SPV_EXT_shader_atomic_float_min_max" ||
               (string_at(x) == "SPV_EXT_shader_atomic_float_add" && !adds_floats);
      }
      constexpr std::array replaced{CapabilityAtomicFloat64AddEXT, CapabilityAtomicFloat32MinMaxEXT,
                                    CapabilityAtomicFloat64MinMaxEXT};
      return each.op == OpCapability && (std::ranges::count(replaced, x[0]) != 0 ||
                                         (x[0] == CapabilityAtomicFloat32AddEXT && !adds_floats));
    });
  }

 private:
  struct Replacement {
    Id variable = 0;
    /// The new type for each old one.
    std::map<Id, Id> types;
  };

  [[nodiscard]] std::uint32_t storage_of(Id pointer) const {
    return module_.type_of(pointer).operands[0];
  }

  /// Shaderc's chains all start at a variable or a parameter.
  [[nodiscard]] Id variable_of(Id pointer) const {
    const Instruction& chain = module_.definition(pointer);
    return chain.op == OpAccessChain ? chain.operands[0] : pointer;
  }

  [[nodiscard]] bool is_float(Id type) const {
    const Instruction& shape = module_.definition(type);
    return shape.op == OpTypeFloat && shape.operands[0] == 32;
  }

  [[nodiscard]] bool is_unsupported(const Instruction& each) const {
    if (!is_atomic(each.op) || module_.definition(each.type).op == OpTypeInt) return false;
    return each.op != OpAtomicFAddEXT || !is_float(each.type) || !device_.float_atomic_add;
  }

  [[nodiscard]] bool can_carry(const Instruction& each) const {
    return !device_.atomics64 && each.op == OpAtomicIAdd && !operands_.contains(each.result) &&
           storage_of(each.operands[0]) == StorageClassStorageBuffer;
  }

  Id bits_type(const Instruction& atomic) {
    if (is_float(atomic.type)) return module_.uint_type();
    if (storage_of(atomic.operands[0]) != StorageClassStorageBuffer)
      throw CompileError(label_, "64-bit atomics work only on an element of a buffer");
    // Llvmpipe's OpenGL does not list them, but shares its compiler with lavapipe, which does.
    if (!device_.atomics64 && !device_.name.starts_with("llvmpipe")) {
      throw CompileError(label_, std::format("{} has no 64-bit atomics, so only an atomic_add64() "
                                             "whose result is unused works; test HAS_ATOMICS_64",
                                             device_.name));
    }
    module_.require(CapabilityInt64);
    module_.require(CapabilityInt64Atomics);
    // NVIDIA's OpenGL cannot add unsigned ones. The sum has the same bits either way.
    return module_.declare(OpTypeInt, 0, {64, compares(atomic.op) ? 0U : 1U});
  }

  /// Returns the type that takes the place of `type`, with the same layout.
  Id substitute(Id type, std::map<Id, Id>& types) {
    if (types.contains(type)) return types[type];
    Instruction copy = module_.definition(type);
    const bool is_array = copy.op == OpTypeArray || copy.op == OpTypeRuntimeArray;
    if (copy.op == OpTypeVector)
      return module_.shaped_like(type, substitute(copy.operands[0], types));
    if (copy.op == OpTypeMatrix && types.contains(module_.definition(copy.operands[0]).operands[0]))
      throw CompileError(label_, "float atomics do not work on an array that holds matrices");
    if (!is_array && copy.op != OpTypeStruct) return type;
    for (Id& part : std::span(copy.operands).first(is_array ? 1 : copy.operands.size()))
      part = substitute(part, types);
    const Id result = module_.add_global(copy.op, 0, copy.operands);
    module_.copy_decorations(type, result);
    return types[type] = result;
  }

  Id pointer_type(Id variable, Id type) {
    return module_.declare(OpTypePointer, 0,
                           {storage_of(variable), substitute(type, replaced_.at(variable).types)});
  }

  void replace(Id variable, Replacement& replacement) {
    replacement.variable = module_.add_global(
        OpVariable, pointer_type(variable, module_.pointee(variable)), {storage_of(variable)});
    module_.copy_decorations(variable, replacement.variable);
    std::erase_if(module_.globals, [&](const auto& each) { return each.result == variable; });
    std::erase_if(module_.preamble, [&](const Instruction& each) {
      return (each.op == OpDecorate || each.op == OpName) && each.operands[0] == variable;
    });
  }

  /// Returns the same place in the new variable, and its type before the change. A pointer to one
  /// word of a uvec2 that is now a single integer stops at that integer.
  std::pair<Id, Id> follow(Id pointer) {
    const Id variable = variable_of(pointer);
    Replacement& replacement = replaced_.at(variable);
    Id type = module_.pointee(variable);
    if (pointer == variable) return {replacement.variable, type};
    Words chain{replacement.variable};
    for (const Id index : std::span(module_.definition(pointer).operands).subspan(1)) {
      if (module_.definition(substitute(type, replacement.types)).op == OpTypeInt) break;
      const Instruction& outer = module_.definition(type);
      type =
          outer.operands[outer.op == OpTypeStruct ? module_.constant_value(index).value_or(0) : 0];
      chain.push_back(index);
    }
    return {module_.emit(OpAccessChain, pointer_type(variable, type), chain), type};
  }

  // NVIDIA's OpenGL converts a 64-bit OpBitcast by value, so these two go by way of a uvec2.

  Id split_words(Id value) {
    const Id word = module_.uint_type();
    const Id pair = module_.declare(OpTypeVector, 0, {word, 2});
    const Instruction from = module_.type_of(value);
    if (from.op == OpTypeVector) return value;
    if (from.op == OpTypeFloat) return module_.emit_glsl(GLSLstd450UnpackDouble2x32, pair, {value});
    const Id high =
        module_.emit(OpShiftRightLogical, from.result, {value, module_.constant(word, 32)});
    return module_.emit(
        OpCompositeConstruct, pair,
        {module_.emit(OpUConvert, word, {value}), module_.emit(OpUConvert, word, {high})});
  }

  Id join_words(Id pair, Id type) {
    const Op kind = module_.definition(type).op;
    if (kind == OpTypeVector) return pair;
    if (kind == OpTypeFloat) return module_.emit_glsl(GLSLstd450PackDouble2x32, type, {pair});
    const Id word = module_.uint_type();
    const Id wide = module_.declare(OpTypeInt, 0, {64, 0});
    const auto part = [&](std::uint32_t i) {
      return module_.emit(OpUConvert, wide, {module_.emit(OpCompositeExtract, word, {pair, i})});
    };
    const Id high = module_.emit(OpShiftLeftLogical, wide, {part(1), module_.constant(word, 32)});
    const Id bits = module_.emit(OpBitwiseOr, wide, {high, part(0)});
    return type == wide ? bits : module_.emit(OpBitcast, type, {bits});
  }

  /// Returns the value's bits as a value of `type`, which has the same structure.
  Id cast(Id value, Id type) {
    if (module_.definition(value).type == type) return value;
    const Instruction& from = module_.type_of(value);
    const Instruction& to = module_.definition(type);
    if (is_wide(from) || is_wide(to)) return join_words(split_words(value), type);
    if (to.op == OpTypeInt || to.op == OpTypeFloat) return module_.emit(OpBitcast, type, {value});
    Words parts(to.op == OpTypeStruct   ? to.operands.size()
                : to.op == OpTypeVector ? to.operands[1]
                                        : module_.definition(to.operands[1]).operands[0]);
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      const std::uint32_t member = to.op == OpTypeStruct ? i : 0;
      parts[i] = cast(module_.emit(OpCompositeExtract, from.operands[member], {value, i}),
                      to.operands[member]);
    }
    return module_.emit(OpCompositeConstruct, type, parts);
  }

  void visit(Instruction each) {
    Words& x = each.operands;
    if (each.op == OpAccessChain && replaced_.contains(x[0])) return;
    const bool accesses =
        each.op == OpLoad || each.op == OpStore || each.op == OpArrayLength || is_atomic(each.op);
    Id value = 0;
    if (accesses && replaced_.contains(variable_of(x[0]))) {
      const Id original = x[0];
      const auto [place, type] = follow(original);
      x[0] = place;
      if (type != module_.pointee(original)) {
        value = access_word(each, type, module_.definition(original).operands.back());
        if (each.op == OpStore) return;
      } else {
        value = access_bits(each);
      }
    } else if (is_unsupported(each)) {
      value = add_with_carry(each);
    }
    if (value != 0) each = {OpCopyObject, each.type, each.result, {cast(value, each.type)}};
    module_.append(each);
  }

  /// Returns the bits of the result, or changes `access` and returns 0.
  Id access_bits(Instruction& access) {
    Words& x = access.operands;
    const Id bits = module_.pointee(x[0]);
    if (access.op == OpStore) x[1] = cast(x[1], bits);
    if (access.op == OpStore || access.op == OpArrayLength || access.type == bits) return 0;
    if (access.op > OpAtomicXor) return update(access, x[0], bits);
    if (access.op != OpLoad) x[3] = cast(x[3], bits);
    return module_.emit(access.op, bits, x);
  }

  /// Loads or stores one word of a 64-bit integer that was a `pair`.
  Id access_word(const Instruction& access, Id pair, Id index) {
    const Id place = access.operands[0];
    const Id wide = module_.pointee(place);
    if (access.op == OpLoad) {
      return module_.emit(OpVectorExtractDynamic, access.type,
                          {cast(module_.emit(OpLoad, wide, {place}), pair), index});
    }
    if (access.op != OpStore)
      throw CompileError(label_, "a kernel cannot use both 32-bit and 64-bit atomics on a buffer");
    const auto number = [&](std::uint32_t n) { return module_.constant(module_.uint_type(), n); };
    const auto apply = [&](Op op, std::uint32_t other, Id word) {
      const Id both =
          module_.emit(OpVectorInsertDynamic, pair, {module_.constant(pair, other), word, index});
      module_.emit(op, wide, {place, number(ScopeDevice), number(0), cast(both, wide)});
    };
    apply(OpAtomicAnd, ~0U, number(0));
    apply(OpAtomicOr, 0, access.operands[1]);
    return 0;
  }

  /// The sum is right once all threads have added to it, but the returned value means nothing.
  Id add_with_carry(const Instruction& atomic) {
    const Words& x = atomic.operands;
    const Id word = module_.uint_type();
    const auto part = [&](std::uint32_t i) {
      return module_.emit(OpCompositeExtract, word, {x[3], i});
    };
    const auto add = [&](std::uint32_t i, Id amount) {
      Words chain = module_.definition(x[0]).operands;
      chain.push_back(module_.constant(word, i));
      const Id type = module_.declare(OpTypePointer, 0, {StorageClassStorageBuffer, word});
      return module_.emit(OpAtomicIAdd, word,
                          {module_.emit(OpAccessChain, type, chain), x[1], x[2], amount});
    };
    const Id low = part(0);
    const Id sum = module_.emit(OpIAdd, word, {add(0, low), low});
    const Id carry = module_.emit(OpSelect, word,
                                  {module_.emit(OpULessThan, module_.bool_type(), {sum, low}),
                                   module_.constant(word, 1), module_.constant(word, 0)});
    add(1, module_.emit(OpIAdd, word, {part(1), carry}));
    return x[3];
  }

  /// An attempt fails only if another thread's has succeeded, so no thread waits for another.
  Id update(const Instruction& atomic, Id place, Id bits) {
    const Words& x = atomic.operands;
    const Id first = module_.emit(OpAtomicLoad, bits, {place, x[1], x[2]});
    return module_.emit_until_unchanged(first, [&](Id expected) {
      const Words terms{cast(expected, atomic.type), x[3]};
      const auto function = atomic.op == OpAtomicFMinEXT ? GLSLstd450NMin : GLSLstd450NMax;
      const Id desired =
          cast(atomic.op == OpAtomicFAddEXT ? module_.emit(OpFAdd, atomic.type, terms)
                                            : module_.emit_glsl(function, atomic.type, terms),
               bits);
      const Id changes = module_.emit(OpINotEqual, module_.bool_type(), {desired, expected});
      const Id seen = module_.emit_if(changes, [&] {
        return module_.emit(OpAtomicCompareExchange, bits,
                            {place, x[1], x[2], x[2], desired, expected});
      });
      return module_.emit(OpSelect, bits, {changes, seen, expected});
    });
  }

  /// A literal may be taken for a use, which errs on the safe side.
  [[nodiscard]] std::set<Id> all_operands() const {
    std::set<Id> ids;
    for (const Instruction& each : module_.code)
      ids.insert(each.operands.begin(), each.operands.end());
    return ids;
  }

  Module& module_;
  const DeviceTraits& device_;
  const std::string& label_;
  std::set<Id> operands_ = all_operands();
  std::map<Id, Replacement> replaced_;
};

}  // namespace

void lower_atomics(Module& module, const DeviceTraits& device, const std::string& label) {
  if (std::ranges::any_of(module.code, is_atomic, &Instruction::op))
    AtomicLowering(module, device, label).run();
}

}  // namespace app::spirv
