#include "scenes/user/sections.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

Values type_of(const Entry& entry) {
  using enum Values;
  if (const auto type = entry.find("type")) {
    constexpr std::array types{real, integer, boolean, choice, color};
    return types.at(type->choice({"float", "int", "bool", "choice", "color"}, "parameter type"));
  }
  if (entry.find("choices")) return choice;
  const auto initial = entry.find("default");
  return initial && initial->is_flag() ? boolean : real;
}

void read_range(const Entry& entry, Parameter& parameter) {
  entry.allow_only({"type", "default", "default_integrated", "default_software", "min", "max",
                    "logarithmic", "help"});
  // The window's sliders need room to spare in a float or an int.
  const double limit = parameter.values == Values::integer ? 1e9 : 1e38;
  parameter.min = entry["min"].number(-limit, limit);
  parameter.max = entry["max"].number(parameter.min, limit);
  for (const char* key : {"min", "max"}) read_value(entry[key], parameter);
  if (const auto given = entry.find("default_integrated"))
    parameter.initial_integrated = parameter.initial_software = read_value(*given, parameter);
  if (const auto given = entry.find("default_software"))
    parameter.initial_software = read_value(*given, parameter);
  if (const auto flag = entry.find("logarithmic")) parameter.logarithmic = flag->flag();
}

void read_choices(const Entry& entry, Parameter& parameter) {
  constexpr std::size_t most_choices = 256;
  entry.allow_only({"type", "default", "choices", "help"});
  const std::vector<Entry> items = entry["choices"].items();
  if (items.empty() || items.size() > most_choices)
    entry["choices"].refuse(std::format("'choices' must have 1 to {} names", most_choices));
  for (const Entry& item : items) {
    if (item.text().empty()) item.refuse("a choice needs a name");
    if (std::ranges::count(parameter.choices, item.text()) != 0)
      item.refuse(std::format("'{}' is listed twice", item.text()));
    parameter.choices.push_back(item.text());
  }
  parameter.max = static_cast<double>(items.size() - 1);
}

double read_color(const Entry& entry) {
  const std::vector<Entry> items = entry.items();
  Color color{};
  if (items.size() != color.size())
    entry.refuse("a color is \"#rrggbb\", or [red, green, blue] with each from 0 to 1");
  std::ranges::transform(items, color.begin(),
                         [](const Entry& item) { return static_cast<float>(item.number(0, 1)); });
  return pack_color(color);
}

}  // namespace

double read_value(const Entry& entry, const Parameter& parameter) {
  if (parameter.is_number()) {
    const double value = entry.number();
    entry.locate_errors([&] { parameter.require_valid(value); });
    return value;
  }
  if (parameter.values == Values::boolean) return entry.flag() ? 1 : 0;
  if (parameter.values == Values::color && !entry.is_text()) return read_color(entry);
  const std::string text = entry.text();
  return entry.locate_errors([&] { return parameter.parse(text); });
}

void read_parameter(const Entry& entry, Scope& scope) {
  Parameter parameter{.name = entry.key(), .values = type_of(entry)};
  if (parameter.is_number()) {
    read_range(entry, parameter);
  } else if (parameter.values == Values::choice) {
    read_choices(entry, parameter);
  } else {
    entry.allow_only({"type", "default", "help"});
    if (parameter.values == Values::color) parameter.max = pack_color({1, 1, 1});
  }
  parameter.initial = read_value(entry["default"], parameter);
  if (const auto help = entry.find("help")) parameter.help = help->text();
  scope.offer(entry, parameter_value(parameter));
  scope.scene.parameters.push_back(std::move(parameter));
}

}  // namespace app::folder
