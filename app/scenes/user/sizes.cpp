#include "scenes/user/sizes.hpp"

#include <ranges>

#include "support/text.hpp"

namespace app::folder {
namespace {

/// Returns how many values of the parameter `name` make the axis `length` long, and the first of
/// them. It bisects the parameter's range, since sizes only grow or only shrink with a parameter.
std::pair<std::int64_t, int> solve(const Expression& axis, std::int64_t length,
                                   const std::string& name, Parameters trial) {
  const Parameter& parameter = find_named(trial.table(), name, "parameter");
  const auto values =
      std::views::iota(static_cast<int>(parameter.min), static_cast<int>(parameter.max) + 1);
  const auto length_at = [&](int value) {
    trial.set(name, value);
    return axis.try_evaluate(trial).value_or(INT64_MAX);
  };
  const auto found = length_at(values.front()) <= length_at(values.back())
                         ? std::ranges::equal_range(values, length, std::less(), length_at)
                         : std::ranges::equal_range(values, length, std::greater(), length_at);
  return {std::ranges::distance(found), found.empty() ? 0 : found.front()};
}

}  // namespace

Size3 Size::evaluate(const Parameters& values, Extent viewport, const std::string& owner) const {
  if (axes.empty()) return {viewport.width, viewport.height};
  std::array sides{1U, 1U, 1U};
  std::ranges::transform(axes, sides.begin(),
                         [&](const Expression& axis) { return axis.evaluate(values); });
  if (static_cast<double>(sides[0]) * sides[1] * sides[2] > INT_MAX) {
    throw InputError(std::format("{}: '{}' is {}x{}x{}, but the limit is {} in all",
                                 axes[0].location(), owner, sides[0], sides[1], sides[2], INT_MAX));
  }
  return {sides[0], sides[1], sides[2]};
}

std::set<std::string> Size::parameters() const {
  std::set<std::string> names;
  for (const Expression& axis : axes) names.merge(axis.parameters());
  return names;
}

void fit_shape(const ResourceEntry& resource, const ArrayShape& shape, Parameters& parameters) {
  // NumPy's order: the slowest axis first, and the channels last.
  const std::vector<Expression> axes(resource.size.axes.rbegin(), resource.size.axes.rend());
  const unsigned channels = resource.format.channels;
  const bool has_channels = channels > 1 || resource.format.structure != nullptr;
  const auto refusal = [&](std::string_view detail) {
    return InputError(
        std::format("its shape is {}; expected ({}{}){}", to_string(shape),
                    axes.empty() ? "any height, any width" : join(axes, ", ", &Expression::text),
                    has_channels ? std::format(", {}", channels) : "", detail));
  };
  if (element_count(shape) == 0 || shape.size() != resource.size.rank() + (has_channels ? 1 : 0) ||
      (has_channels && shape.back() != channels))
    throw refusal("");

  // Each round solves the axes with one unknown parameter, which may leave others with only one.
  Parameters fitted = parameters;
  std::set<std::string> known;
  for (std::size_t step = 0; step < (axes.size() + 1) * axes.size(); ++step) {
    const Expression& axis = axes[step % axes.size()];
    const auto length = static_cast<std::int64_t>(shape[step % axes.size()]);
    std::set<std::string> unknown = axis.parameters();
    std::erase_if(unknown, [&](const std::string& name) { return known.contains(name); });
    if (unknown.empty() && axis.try_evaluate(fitted) != length) throw refusal("");
    if (unknown.size() != 1) continue;
    const std::string& name = *unknown.begin();
    if (axis.is_parameter()) fitted.set(name, static_cast<double>(length));
    const auto [solutions, first] = solve(axis, length, name, fitted);
    if (solutions == 0) {
      const Parameter& parameter = find_named(fitted.table(), name, "parameter");
      throw refusal(std::format(", and no {} from {:.0f} to {:.0f} gives {}", name, parameter.min,
                                parameter.max, length));
    }
    if (solutions > 1) continue;
    fitted.set(name, first);
    known.insert(name);
  }
  parameters = fitted;
}

std::string explain(const Size& size, const Parameters& parameters) {
  const std::set<std::string> names = size.parameters();
  if (names.empty()) return "";
  return std::format(", which is ({}){}",
                     join(std::views::reverse(size.axes), ", ", &Expression::text),
                     with_values(names, parameters));
}

}  // namespace app::folder
