#include "compile/spirv/module.hpp"

#include <algorithm>
#include <utility>

namespace app::spirv {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::size_t bound_word = 3;

Instruction decode(std::span<const std::uint32_t> words) {
  Instruction instruction{static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.op, &has_result, &has_type);
  auto next = words.begin() + 1;
  if (has_type) instruction.type = *next++;
  if (has_result) instruction.result = *next++;
  instruction.operands.assign(next, words.end());
  return instruction;
}

void encode(const Instruction& instruction, Words& words) {
  const std::size_t first = words.size();
  words.push_back(instruction.op);
  if (instruction.type != 0) words.push_back(instruction.type);
  if (instruction.result != 0) words.push_back(instruction.result);
  words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
  words[first] |= static_cast<std::uint32_t>(words.size() - first) << spv::WordCountShift;
}

bool is_type(spv::Op op) { return op >= spv::OpTypeVoid && op <= spv::OpTypeForwardPointer; }

}  // namespace

Module::Module(std::span<const std::uint32_t> words)
    : header_(words.begin(), words.begin() + header_words), next_id_(words[bound_word]) {
  std::vector<Instruction>* section = &preamble;
  for (words = words.subspan(header_words); !words.empty();) {
    const std::size_t count = words[0] >> spv::WordCountShift;
    const Instruction instruction = decode(words.first(count));
    words = words.subspan(count);
    if (is_type(instruction.op)) section = &globals;
    if (instruction.op == spv::OpFunction) section = &code;
    if (section == &globals)
      declared_.try_emplace({instruction.op, instruction.type, 0, instruction.operands},
                            instruction.result);
    index(section->emplace_back(instruction));
  }
}

void Module::index(const Instruction& instruction) {
  const Words& operands = instruction.operands;
  if (instruction.result != 0) definitions_[instruction.result] = instruction;
  if (instruction.op == spv::OpDecorate)
    decorations_[{operands[0], operands[1]}] = operands.size() > 2 ? operands[2] : 0;
  if (instruction.op == spv::OpExtInstImport && string_at(operands) == "GLSL.std.450")
    glsl_ = instruction.result;
}

Words Module::words() const {
  Words words = header_;
  words[bound_word] = next_id_;
  for (const auto* section : {&preamble, &globals, &code}) {
    for (const Instruction& instruction : *section) encode(instruction, words);
  }
  return words;
}

std::optional<std::uint32_t> Module::constant_value(Id id) const {
  const Instruction& value = definition(id);
  if (value.op != spv::OpConstant || value.operands.size() != 1) return std::nullopt;
  return value.operands[0];
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration which) const {
  const auto found = decorations_.find({id, which});
  return found != decorations_.end() ? std::optional(found->second) : std::nullopt;
}

Id Module::entry_point() const {
  return std::ranges::find(preamble, spv::OpEntryPoint, &Instruction::op)->operands[1];
}

Id Module::declare(spv::Op op, Id type, Words operands) {
  Id& id = declared_[{op, type, 0, operands}];
  if (id == 0) id = add_global(op, type, std::move(operands));
  return id;
}

Id Module::add_global(spv::Op op, Id type, Words operands) {
  index(globals.emplace_back(op, type, next_id_, std::move(operands)));
  return next_id_++;
}

void Module::decorate(Id id, spv::Decoration which, const Words& operands) {
  if (decoration(id, which)) return;
  Instruction added{spv::OpDecorate, 0, 0, {id, which}};
  added.operands.insert(added.operands.end(), operands.begin(), operands.end());
  index(preamble.emplace_back(added));
}

void Module::copy_decorations(Id from, Id to) {
  for (Instruction each : std::vector(preamble)) {
    const bool decorates = each.op == spv::OpDecorate || each.op == spv::OpMemberDecorate;
    if (!decorates || each.operands[0] != from) continue;
    each.operands[0] = to;
    index(preamble.emplace_back(each));
  }
}

void Module::require(spv::Capability capability) {
  const Instruction wanted{spv::OpCapability, 0, 0, {capability}};
  if (std::ranges::count(preamble, wanted) == 0) preamble.insert(preamble.begin(), wanted);
}

Id Module::shaped_like(Id type, Id scalar) {
  const Instruction& shape = definition(type);
  if (shape.op != spv::OpTypeVector) return scalar;
  return declare(spv::OpTypeVector, 0, {scalar, shape.operands[1]});
}

Id Module::constant(Id type, std::uint32_t bits) {
  const Instruction& shape = definition(type);
  if (shape.op != spv::OpTypeVector) return declare(spv::OpConstant, type, {bits});
  const Id component = declare(spv::OpConstant, shape.operands[0], {bits});
  return declare(spv::OpConstantComposite, type, Words(shape.operands[1], component));
}

void Module::rewrite(const std::function<void(const Instruction&)>& visit) {
  // emit_if() splits a block, and a phi must then name the last part.
  std::unordered_map<Id, Id> last_part;
  std::vector<Id> phis;
  Id original_block = 0;
  for (const Instruction& instruction : std::exchange(code, {})) {
    if (instruction.op == spv::OpLabel) original_block = instruction.result;
    if (instruction.op == spv::OpPhi) phis.push_back(instruction.result);
    visit(instruction);
    last_part[original_block] = block_;
  }
  for (Instruction& phi : code) {
    if (phi.op != spv::OpPhi || std::ranges::count(phis, phi.result) == 0) continue;
    for (std::size_t i = 1; i < phi.operands.size(); i += 2)
      phi.operands[i] = last_part.at(phi.operands[i]);
  }
}

void Module::append(const Instruction& instruction) {
  if (instruction.op == spv::OpLabel) block_ = instruction.result;
  index(code.emplace_back(instruction));
}

Id Module::emit(spv::Op op, Id type, Words operands) {
  append({op, type, next_id_, std::move(operands)});
  return next_id_++;
}

Id Module::emit_glsl(std::uint32_t function, Id type, Words arguments) {
  arguments.insert(arguments.begin(), {glsl_, function});
  return emit(spv::OpExtInst, type, std::move(arguments));
}

Id Module::emit_if(Id condition, const std::function<Id()>& body) {
  const Id before = block_;
  const Id taken = next_id_++;
  const Id after = next_id_++;
  append({spv::OpSelectionMerge, 0, 0, {after, spv::SelectionControlMaskNone}});
  append({spv::OpBranchConditional, 0, 0, {condition, taken, after}});
  append({spv::OpLabel, 0, taken});
  const Id value = body();
  append({spv::OpBranch, 0, 0, {after}});
  append({spv::OpLabel, 0, after});
  if (value == 0) return 0;
  const Id type = definition(value).type;
  return emit(spv::OpPhi, type, {value, taken, declare(spv::OpConstantNull, type, {}), before});
}

Id Module::emit_until_unchanged(Id first, const std::function<Id(Id)>& step) {
  const Id before = block_;
  const Id header = next_id_++;
  const Id body = next_id_++;
  const Id again = next_id_++;
  const Id after = next_id_++;
  const Id carried = next_id_++;
  const Id type = definition(first).type;
  append({spv::OpBranch, 0, 0, {header}});
  append({spv::OpLabel, 0, header});
  const Id current = emit(spv::OpPhi, type, {first, before, carried, again});
  append({spv::OpLoopMerge, 0, 0, {after, again, spv::LoopControlMaskNone}});
  append({spv::OpBranch, 0, 0, {body}});
  append({spv::OpLabel, 0, body});
  append({spv::OpCopyObject, type, carried, {step(current)}});
  const Id same = emit(spv::OpIEqual, bool_type(), {carried, current});
  append({spv::OpBranchConditional, 0, 0, {same, after, again}});
  append({spv::OpLabel, 0, again});
  append({spv::OpBranch, 0, 0, {header}});
  append({spv::OpLabel, 0, after});
  return carried;
}

}  // namespace app::spirv
