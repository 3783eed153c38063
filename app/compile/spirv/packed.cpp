#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <stdexcept>

#include "compile/spirv/passes.hpp"

namespace app::spirv {
namespace {

using namespace spv;

/// Replaces one buffer with an array of words, or of scalars if those are not narrower.
class Packer {
 public:
  Packer(Module& module, Id declared, const PackedBuffer& buffer)
      : module_(module), buffer_(buffer), declared_(declared), uint_(module.uint_type()) {
    const Id array = module.definition(module.pointee(declared)).operands.back();
    element_ = module.definition(array).operands[0];
    scalar_ = buffer.channels == 1 ? element_ : module.definition(element_).operands[0];
    unit_ = is_narrow() ? uint_ : scalar_;
    add_variable();
  }

  void run() {
    module_.rewrite([&](const Instruction& instruction) {
      const auto& [op, type, result, operands] = instruction;
      const Id first = operands.empty() ? 0 : operands[0];
      if (op == OpArrayLength && first == declared_) return define(instruction, length());
      if (op == OpAccessChain && first == declared_) return follow(instruction);
      if (op == OpLoad && places_.contains(first))
        return define(instruction, load(places_.at(first)));
      if (op == OpStore && places_.contains(first)) return store(places_.at(first), operands[1]);
      const bool atomic = (op >= OpAtomicLoad && op <= OpAtomicXor) || op == OpAtomicFAddEXT;
      if (atomic && places_.contains(first))
        throw std::invalid_argument("atomic operations do not work on bytes and halves");
      module_.append(instruction);
    });
    std::erase_if(module_.globals,
                  [&](const Instruction& each) { return each.result == declared_; });
    std::erase_if(module_.preamble, [&](const Instruction& each) {
      return (each.op == OpName || each.op == OpDecorate) &&
             (each.operands[0] == declared_ || places_.contains(each.operands[0]));
    });
  }

 private:
  /// A whole element, or one of its channels. `first` counts scalars from the buffer's start.
  struct Place {
    Id first = 0;
    std::uint32_t count = 1;
  };

  [[nodiscard]] bool is_narrow() const { return buffer_.scalar_bytes < 4; }
  [[nodiscard]] std::uint32_t unit_bytes() const { return std::max(buffer_.scalar_bytes, 4U); }
  [[nodiscard]] std::uint32_t per_unit() const { return unit_bytes() / buffer_.scalar_bytes; }
  [[nodiscard]] std::uint32_t bits() const { return 8 * buffer_.scalar_bytes; }

  Id number(std::uint32_t value) { return module_.constant(uint_, value); }
  Id compute(Op op, Id a, Id b) { return module_.emit(op, uint_, {a, b}); }
  Id pointer_to(Id type) {
    return module_.declare(OpTypePointer, 0, {StorageClassStorageBuffer, type});
  }
  Id pair_type() { return module_.declare(OpTypeVector, 0, {scalar_, 2}); }
  void define(const Instruction& replaced, Id value) {
    module_.append({OpCopyObject, replaced.type, replaced.result, {value}});
  }

  void add_variable() {
    const Id array = module_.add_global(OpTypeRuntimeArray, 0, {unit_});
    module_.decorate(array, DecorationArrayStride, {unit_bytes()});
    const Id block = module_.add_global(OpTypeStruct, 0, {array});
    module_.decorate(block, DecorationBlock);
    module_.preamble.push_back({OpMemberDecorate, 0, 0, {block, 0, DecorationOffset, 0}});
    // Plain loads must see what atomic operations have stored.
    if (!buffer_.written || is_narrow()) {
      const Decoration access = buffer_.written ? DecorationCoherent : DecorationNonWritable;
      module_.preamble.push_back({OpMemberDecorate, 0, 0, {block, 0, access}});
    }
    variable_ = module_.add_global(OpVariable, pointer_to(block), {StorageClassStorageBuffer});
    module_.decorate(variable_, DecorationDescriptorSet, {0});
    module_.decorate(variable_, DecorationBinding, {buffer_.binding});
  }

  Id length() {
    const Id units = module_.emit(OpArrayLength, uint_, {variable_, 0});
    const Id scalars = compute(OpISub, compute(OpIMul, units, number(per_unit())),
                               number(buffer_.spare_bytes / buffer_.scalar_bytes));
    return compute(OpUDiv, scalars, number(buffer_.channels));
  }

  /// The chain's operands are the block, its member, the element and perhaps a channel.
  void follow(const Instruction& chain) {
    const Words& operands = chain.operands;
    if (operands.size() < 3) throw std::invalid_argument("the buffer is used without an index");
    const auto index = [&](std::size_t i) { return module_.emit(OpBitcast, uint_, {operands[i]}); };
    Place place{compute(OpIMul, index(2), number(buffer_.channels)), buffer_.channels};
    if (operands.size() > 3) place = {compute(OpIAdd, place.first, index(3)), 1};
    if (is_narrow() || place.count > 1) {
      places_[chain.result] = place;
    } else {
      module_.append(
          {OpAccessChain, chain.type, chain.result, {variable_, number(0), place.first}});
    }
  }

  Id unit_holding(Id scalar) {
    const Id index = compute(OpUDiv, scalar, number(per_unit()));
    return module_.emit(OpAccessChain, pointer_to(unit_), {variable_, number(0), index});
  }
  Id shift_of(Id scalar) {
    return compute(OpIMul, compute(OpUMod, scalar, number(per_unit())), number(bits()));
  }
  Id mask() { return number((1U << bits()) - 1); }
  [[nodiscard]] bool fills_words(const Place& place) const { return place.count % per_unit() == 0; }

  Id widen(Id word, Id shift) {
    const Id field = compute(OpBitwiseAnd, compute(OpShiftRightLogical, word, shift), mask());
    if (buffer_.scalar_bytes == 1) return field;
    const Id pair = module_.emit_glsl(GLSLstd450UnpackHalf2x16, pair_type(), {field});
    return module_.emit(OpCompositeExtract, scalar_, {pair, 0});
  }

  Id narrow(Id value) {
    if (buffer_.scalar_bytes == 2) {
      const Id pair = module_.emit(OpCompositeConstruct, pair_type(), {value, value});
      value = module_.emit_glsl(GLSLstd450PackHalf2x16, uint_, {pair});
    }
    return compute(OpBitwiseAnd, value, mask());
  }

  Id load(const Place& place) {
    Words values;
    Id unit = 0;
    for (std::uint32_t i = 0; i < place.count; ++i) {
      const Id scalar = compute(OpIAdd, place.first, number(i));
      if (!fills_words(place) || i % per_unit() == 0)
        unit = module_.emit(OpLoad, unit_, {unit_holding(scalar)});
      values.push_back(is_narrow() ? widen(unit, shift_of(scalar)) : unit);
    }
    return place.count == 1 ? values[0] : module_.emit(OpCompositeConstruct, element_, values);
  }

  void store(const Place& place, Id whole) {
    Id unit = 0;
    for (std::uint32_t i = 0; i < place.count; ++i) {
      const Id scalar = compute(OpIAdd, place.first, number(i));
      Id value = place.count == 1 ? whole : module_.emit(OpCompositeExtract, scalar_, {whole, i});
      if (is_narrow()) value = compute(OpShiftLeftLogical, narrow(value), shift_of(scalar));
      if (!fills_words(place)) {
        store_in_part_of_word(scalar, value);
        continue;
      }
      unit = i % per_unit() == 0 ? value : compute(OpBitwiseOr, unit, value);
      if ((i + 1) % per_unit() == 0) module_.append({OpStore, 0, 0, {unit_holding(scalar), unit}});
    }
  }

  /// Other threads may be storing to the rest of the word. Setting bits before clearing others
  /// means that storing the value that is already there never shows another one.
  void store_in_part_of_word(Id scalar, Id shifted) {
    const Id word = unit_holding(scalar);
    const Id others =
        module_.emit(OpNot, uint_, {compute(OpShiftLeftLogical, mask(), shift_of(scalar))});
    const Id kept = compute(OpBitwiseOr, others, shifted);
    const Id scope = number(ScopeDevice);
    module_.emit(OpAtomicOr, uint_, {word, scope, number(MemorySemanticsMaskNone), shifted});
    module_.emit(OpAtomicAnd, uint_, {word, scope, number(MemorySemanticsMaskNone), kept});
  }

  Module& module_;
  const PackedBuffer& buffer_;
  Id declared_;
  Id uint_;
  Id element_ = 0;
  Id scalar_ = 0;
  /// The type of the new array's elements.
  Id unit_ = 0;
  Id variable_ = 0;
  std::unordered_map<Id, Place> places_;
};

}  // namespace

void pack_buffer(Module& module, const PackedBuffer& buffer) {
  const auto declared = std::ranges::find_if(module.globals, [&](const Instruction& each) {
    return each.op == OpVariable && each.operands[0] == StorageClassStorageBuffer &&
           module.decoration(each.result, DecorationBinding) == buffer.binding;
  });
  if (declared != module.globals.end()) Packer(module, declared->result, buffer).run();
}

}  // namespace app::spirv
