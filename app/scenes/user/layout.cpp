#include "scenes/user/layout.hpp"

#include "compile/cuda_arguments.hpp"
#include "compile/spirv/module.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

constexpr std::string_view opening = "layout{";

std::string type_name(const Argument& argument) {
  return argument.type == ArgumentType::f32 ? "float" : "int";
}

/// The few facts about a SPIR-V module's interface that the check needs.
struct Interface {
  struct Member {
    std::string name;
    std::uint32_t type = 0;
    std::uint32_t offset = 0;
  };

  explicit Interface(const spirv::Module& module) {
    for (const spirv::Instruction& instruction : module.preamble) note(instruction);
    for (const spirv::Instruction& instruction : module.globals) note(instruction);
  }

  void note(const spirv::Instruction& instruction) {
    using namespace spv;
    const auto& [op, type, result, operands] = instruction;
    const std::span words(operands);
    if (op == OpName) names[words[0]] = spirv::string_at(words.subspan(1));
    if (op == OpMemberName) members[words[0]][words[1]].name = spirv::string_at(words.subspan(2));
    if (op == OpExecutionMode && words[1] == ExecutionModeLocalSize)
      block = {words[2], words[3], words[4]};
    if (op == OpTypeInt && words[0] == 32) types[result] = "int";
    if (op == OpTypeFloat && words[0] == 32) types[result] = "float";
    if (op == OpTypeImage) types[result] = std::format("image{}D", words[1] + 1);
    if (op == OpTypeStruct) {
      types[result] = "buffer";
      for (std::uint32_t i = 0; i < words.size(); ++i) members[result][i].type = words[i];
    }
    if (op == OpTypePointer) pointees[result] = words[1];
    if (op == OpVariable) pointees[result] = pointees[type];
    if (op == OpVariable && words[0] == StorageClassPushConstant) arguments = pointees[type];
    if (op == OpDecorate && words[1] == DecorationBinding) slots[words[0]] = words[2];
    if (op == OpMemberDecorate && words[2] == DecorationOffset)
      members[words[0]][words[1]].offset = words[3];
  }

  std::map<std::uint32_t, std::string> names;
  std::map<std::uint32_t, std::string> types;
  std::map<std::uint32_t, std::map<std::uint32_t, Member>> members;
  /// Maps pointer types and variables to the types that they point to.
  std::map<std::uint32_t, std::uint32_t> pointees;
  std::map<std::uint32_t, std::uint32_t> slots;
  std::uint32_t arguments = 0;
  Size3 block;
};

std::optional<std::string> argument_mismatch(const Pass& pass, Interface& module) {
  const auto& members = module.members[module.arguments];
  for (const auto& [index, member] : members) {
    if (index >= pass.arguments.size())
      return std::format("the field '{}' is not among the pass's arguments", member.name);
    const Argument& argument = pass.arguments[index];
    if (member.name != argument.name) {
      return std::format("the field '{}' stands where the pass's arguments have '{}'", member.name,
                         argument.name);
    }
    if (module.types[member.type] != type_name(argument) || member.offset != 4 * index) {
      return std::format("the field '{}' must be one {} at byte {}", member.name,
                         type_name(argument), 4 * index);
    }
  }
  if (members.size() < pass.arguments.size()) {
    return std::format("the field '{}' is missing from the ARGUMENT_BLOCK",
                       pass.arguments[members.size()].name);
  }
  return std::nullopt;
}

std::optional<std::string> binding_mismatch(const Plan& plan, const Pass& pass, Interface& module) {
  for (const auto& [variable, slot] : module.slots) {
    const std::uint32_t type = module.pointees[variable];
    // A block without an instance name goes by its member's.
    const std::string& own = module.names[variable];
    const std::string name = own.empty() ? module.members[type][0].name : own;
    const auto binding = std::ranges::find(pass.bindings, name, &Binding::name);
    if (binding == pass.bindings.end()) {
      return std::format("'{}' is not among the pass's buffers and images: {}", name,
                         join(pass.bindings, ", ", &Binding::name));
    }
    const Resource& resource = plan.resources[binding->resource];
    const std::string kind =
        resource.kind == Kind::buffer ? "buffer" : std::format("image{}D", resource.shape.size());
    const auto expected = binding - pass.bindings.begin();
    if (slot != expected || module.types[type] != kind)
      return std::format("'{}' must be the {} with binding = {}", name, kind, expected);
  }
  return std::nullopt;
}

}  // namespace

std::string cuda_layout_assertions(const Plan& plan, const Kernel& kernel) {
  std::string text = R"(#line 1 "layout check"
template <class T, class... Others> constexpr bool tandem_among = false;
template <class T, class First, class... Others>
constexpr bool tandem_among<T, First, Others...> = tandem_among<T, Others...>;
template <class T, class... Others> constexpr bool tandem_among<T, T, Others...> = true;
struct tandem_any { template <class T> operator T() const; };
)";
  auto require = [&, count = 0](const std::string& holds, const std::string& why) mutable {
    text += std::format(
        "template <class A> concept tandem_fits_{0} = {1};\n"
        "static_assert(tandem_fits_{0}<Arguments>,\n\"{2}{3}}}\");\n",
        count++, holds, opening, why);
  };
  const CudaArgumentLayout layout(kernel);
  std::string one_too_many = "tandem_any{}";
  const auto field = [&](const std::string& name, const std::string& type_fits,
                         const std::string& type, std::size_t offset) {
    require(std::format("requires {{ &A::{}; }}", name),
            std::format("the field '{}' is missing from struct Arguments", name));
    require(std::format("({} && __INTADDR__(&static_cast<A*>(nullptr)->{}) == {})", type_fits, name,
                        offset),
            std::format("the field '{}' must be one {} at byte {}", name, type, offset));
    one_too_many += ", tandem_any{}";
  };
  for (std::size_t slot = 0; const Binding& binding : kernel.pass.bindings) {
    const Resource& resource = plan.resources[binding.resource];
    if (resource.kind == Kind::buffer) {
      field(binding.name, std::format("requires(A a) {{ *a.{}; }}", binding.name), "pointer",
            layout.binding(slot++));
    } else {
      field(binding.name,
            std::format("tandem_among<decltype(A::{}), cudaSurfaceObject_t>", binding.name),
            "cudaSurfaceObject_t", layout.binding(slot++));
    }
  }
  for (std::size_t index = 0; const Argument& argument : kernel.pass.arguments) {
    const char* types = argument.type == ArgumentType::f32 ? "float" : "int, const unsigned";
    field(argument.name,
          std::format("tandem_among<const decltype(A::{}), const {}>", argument.name, types),
          type_name(argument), layout.argument(index++));
  }
  const Pass& pass = kernel.pass;
  require(std::format("(!requires {{ A{{{}}}; }})", one_too_many),
          std::format("struct Arguments has a field after '{}' that the pass does not list",
                      !pass.arguments.empty()  ? pass.arguments.back().name
                      : !pass.bindings.empty() ? pass.bindings.back().name
                                               : "its opening brace"));
  require(std::format("tandem_among<decltype(&::{}), void (*)(A)>", pass.label),
          std::format("the kernel '{}' must take one struct Arguments, by value", pass.label));
  return text;
}

std::optional<std::string> failed_layout_assertion(const std::string& log) {
  // An earlier error in the user's own lines matters more.
  const std::string_view first = std::string_view(log).substr(0, log.find('\n', log.find("error")));
  const std::size_t found = first.find(opening);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = first.substr(found + opening.size());
  return std::string(rest.substr(0, rest.find('}')));
}

std::optional<std::string> spirv_layout_mismatch(const Plan& plan, const Kernel& kernel,
                                                 std::span<const std::uint32_t> code) {
  Interface module{spirv::Module(code)};
  if (auto mismatch = argument_mismatch(kernel.pass, module)) return mismatch;
  if (auto mismatch = binding_mismatch(plan, kernel.pass, module)) return mismatch;
  if (module.block == kernel.block) return std::nullopt;
  return std::format("its local size is {}x{}x{}, but the pass's block is {}x{}x{}", module.block.x,
                     module.block.y, module.block.z, kernel.block.x, kernel.block.y,
                     kernel.block.z);
}

}  // namespace app::folder
