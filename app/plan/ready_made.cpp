#include "plan/ready_made.hpp"

namespace app {
namespace {

ElementPass add_element_pass(Plan& plan, const std::string& verb, std::vector<Binding> bindings) {
  using enum ArgumentType;
  const Resource& target = plan.resources.at(bindings.front().resource);
  const bool image = target.kind == Kind::image;
  const bool as_words = !image && !target.format.is_plain();
  for (Binding& binding : bindings) binding.as_words = as_words;
  const std::size_t length = as_words ? target.allocated_bytes() / 4 : element_count(target.shape);
  const Size3 threads = image ? Size3{target.extent().width, target.extent().height, target.depth()}
                              : Size3{static_cast<unsigned>(length)};
  Pass pass{.label = "tandem_" + verb + '_' + target.name,
            .constants = {{"IMAGE_AXES", image ? std::ssize(target.shape) : 0},
                          {"COPIES", bindings.size() > 1}},
            .bindings = std::move(bindings),
            .arguments = {{"width", u32}, {"height", u32}, {"depth", u32}}};
  return {plan.add(Kernel{.pass = std::move(pass),
                          .body = "kernels/copy_or_clear.kernel",
                          .block = image ? Size3{32, 8} : Size3{256}}),
          threads};
}

}  // namespace

ElementPass add_clear(Plan& plan, ResourceId id) {
  return add_element_pass(plan, "clear", {{"to", id, Use::write}});
}

ElementPass add_copy(Plan& plan, ResourceId from, ResourceId to) {
  return add_element_pass(plan, "copy", {{"to", to, Use::write}, {"from", from}});
}

void take_thread_count(Kernel& kernel, ResourceId count) {
  kernel.pass.bindings.push_back({"tandem_thread_count", count});
  kernel.pass.constants.push_back({"TANDEM_COUNTED", 1});
}

}  // namespace app
