#include "scenes/user/name_clash.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "compile/directives.hpp"

namespace app::folder {
namespace {

using NameSpan = std::span<const std::string>;

std::string substitute(NameSpan names, std::string_view word) {
  const auto found = std::ranges::find(names, word);
  return found == names.end() ? std::string(word)
                              : "tandem_renamed_" + std::to_string(found - names.begin());
}

/// Renames the words that are used as variables. Calls, members and includes stay as they are.
std::string with_renamed_variables(std::string_view text, NameSpan names) {
  std::string result;
  while (!text.empty()) {
    const std::size_t end = text.starts_with("#include")
                                ? text.find('\n')
                                : text.find_first_not_of(identifier_characters);
    const std::string_view word = text.substr(0, std::max<std::size_t>(end, 1));
    text.remove_prefix(word.size());
    const bool variable = !text.starts_with('(') && !result.ends_with('.');
    result += variable ? substitute(names, word) : std::string(word);
  }
  return result;
}

}  // namespace

std::optional<std::string> find_clashing_name(
    Plan plan, Kernel kernel, const std::function<bool(const Plan&, const Kernel&)>& compiles) {
  std::vector<std::string> names;
  names.reserve(kernel.pass.bindings.size() + kernel.pass.arguments.size());
  for (const Binding& binding : kernel.pass.bindings) names.push_back(binding.name);
  for (const Argument& argument : kernel.pass.arguments) names.push_back(argument.name);

  const auto compiles_keeping = [&](std::size_t kept) {
    const NameSpan renamed = NameSpan(names).subspan(kept);
    Plan trial_plan = plan;
    Kernel trial = kernel;
    for (auto& [path, text] : trial_plan.sources) text = with_renamed_variables(text, renamed);
    for (Binding& binding : trial.pass.bindings) binding.name = substitute(renamed, binding.name);
    for (Argument& each : trial.pass.arguments) each.name = substitute(renamed, each.name);
    return compiles(trial_plan, trial);
  };
  // The search runs only for a kernel that fails with all of its names kept.
  const auto search = [&]() -> std::optional<std::string> {
    if (names.empty() || !compiles_keeping(0)) return std::nullopt;
    const auto counts = std::views::iota(std::size_t{1}, names.size());
    return names.at(static_cast<std::size_t>(
        std::ranges::partition_point(counts, compiles_keeping) - counts.begin()));
  };
  if (auto name = search()) return name;
  // The kernel has other errors too, but a name may still be one that cannot even be declared.
  plan.sources = {{kernel.body, "KERNEL {}\n"}};
  return compiles(plan, kernel) ? std::nullopt : search();
}

}  // namespace app::folder
