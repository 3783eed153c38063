#include "compile/shared_memory.hpp"

#include "compile/compilers.hpp"
#include "compile/spirv_reader.hpp"

namespace app {
namespace {

// From the SPIR-V specification.
constexpr std::uint32_t workgroup_storage = 4;

}  // namespace

std::size_t glsl_shared_bytes(const Plan& plan, const Kernel& kernel, const DeviceTraits& device) {
  const Target target{Language::vulkan, Math::fast, device.subgroups, device.warp_size};
  return shared_bytes(
      compile_spirv(kernel.pass.label, kernel_source(plan, kernel, target), ShaderStage::compute));
}

std::size_t shared_bytes(std::span<const std::uint32_t> spirv) {
  std::map<std::uint32_t, std::size_t> numbers;  // types' sizes and constants' values, by id
  std::map<std::uint32_t, std::size_t> unused;
  std::size_t bytes = 0;
  for_each_instruction(spirv, [&](Op op, std::span<const std::uint32_t> operands) {
    switch (op) {
      case Op::type_int:
      case Op::type_float: numbers[operands[0]] = operands[1] / 8; break;
      case Op::type_vector: numbers[operands[0]] = numbers[operands[1]] * operands[2]; break;
      case Op::type_array:
        numbers[operands[0]] = numbers[operands[1]] * numbers[operands[2]];
        break;
      case Op::type_pointer: numbers[operands[0]] = numbers[operands[2]]; break;
      case Op::constant: numbers[operands[1]] = operands[2]; break;
      case Op::variable:
        if (operands[2] == workgroup_storage) unused[operands[1]] = numbers[operands[0]];
        break;
      case Op::access_chain:
        if (const auto array = unused.extract(operands[2])) bytes += array.mapped();
        break;
      default: break;
    }
  });
  return bytes;
}

}  // namespace app
