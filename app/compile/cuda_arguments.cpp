#include "compile/cuda_arguments.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "compile/bounds_violation.hpp"

namespace app {

using Source = CudaField::Source;

std::vector<std::byte> CudaArgumentLayout::pack(const Plan& plan, const Dispatch& dispatch,
                                                const CudaAddresses& addresses) const {
  std::vector<std::byte> block(size);
  for (const CudaField& field : fields) {
    // A field that is narrower than the value takes its low bytes.
    const auto put = [&](const auto& value) {
      std::memcpy(&block[field.offset], &value, field.size);
    };
    const auto resource = [&] { return dispatch.uses[field.index].resource; };
    const auto word = [&] { return dispatch.arguments[field.index]; };
    switch (field.source) {
      case Source::report:
        put(addresses.reports + dispatch.kernel * sizeof(BoundsViolation));
        break;
      case Source::handle: put(addresses.handles[resource()]); break;
      case Source::length: put(element_count(plan.resources[resource()].shape)); break;
      case Source::sides: {
        std::array<std::uint32_t, 3> sides{1, 1, 1};
        const ArrayShape& shape = plan.resources[resource()].shape;
        for (std::size_t axis = 0; axis < std::min(shape.size(), sides.size()); ++axis)
          sides.at(axis) = static_cast<std::uint32_t>(shape[shape.size() - 1 - axis]);
        put(sides);
        break;
      }
      case Source::words: put(dispatch.arguments[field.index]); break;
      case Source::integer: put(std::int64_t{std::bit_cast<std::int32_t>(word())}); break;
      case Source::boolean: put(word() != 0); break;
      case Source::half: put(static_cast<_Float16>(std::bit_cast<float>(word()))); break;
      case Source::real64: put(double{std::bit_cast<float>(word())}); break;
    }
  }
  return block;
}

CudaArgumentLayout standard_layout(const Kernel& kernel) {
  CudaArgumentLayout layout;
  const auto add = [&](Source source, std::size_t count, std::size_t size) {
    for (std::size_t index = 0; index < count; ++index, layout.size += size)
      layout.fields.push_back({source, index, layout.size, size});
  };
  const bool checked = is_checked_in_cuda(kernel);
  const std::size_t bindings = kernel.pass.bindings.size();
  add(Source::report, checked ? 1 : 0, 8);
  add(Source::handle, bindings, 8);
  add(Source::words, argument_bytes(kernel) != 0 ? 1 : 0, argument_bytes(kernel));
  add(Source::length, checked ? bindings : 0, 4);
  add(Source::sides, checked ? bindings : 0, 12);
  layout.size = (layout.size + 7) / 8 * 8;
  return layout;
}

}  // namespace app
