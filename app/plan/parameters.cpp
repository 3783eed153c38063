#include "plan/parameters.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "support/suggestion.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// A color's channel has this many steps, so that bytes and three decimal places are both exact.
constexpr unsigned steps_per_byte = 400;
constexpr unsigned color_steps = 255 * steps_per_byte;
constexpr unsigned color_bits = std::bit_width(color_steps);

using ColorSteps = std::array<unsigned, 3>;

ColorSteps steps_of(double packed) {
  const auto bits = static_cast<std::uint64_t>(packed);
  const auto channel = [&](unsigned i) {
    return static_cast<unsigned>(bits >> (i * color_bits)) & ((1U << color_bits) - 1);
  };
  return {channel(2), channel(1), channel(0)};
}

template <class Number, class... Base>
std::optional<Number> to_number(std::string_view digits, Base... base) {
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  return error == std::errc{} && end == digits.end() ? std::optional(value) : std::nullopt;
}

std::optional<Color> to_color(std::string_view text) {
  Color color{};
  if (text.starts_with('#') && text.size() == 7 && text[1] != '+') {
    const auto bytes = to_number<unsigned>(text.substr(1), 16);
    if (!bytes) return std::nullopt;
    for (unsigned i = 0; i < 3; ++i)
      color.at(i) = static_cast<float>(*bytes >> (16 - 8 * i) & 255U) / 255;
    return color;
  }
  if (std::ranges::count(text, ',') != 2) return std::nullopt;
  for (float& channel : color) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::size_t comma = text.find(',');
    const auto number = to_number<float>(text.substr(0, comma));
    if (!number || !(*number >= 0 && *number <= 1)) return std::nullopt;
    channel = *number;
    text.remove_prefix(comma == std::string_view::npos ? 0 : comma + 1);
  }
  return color;
}

}  // namespace

double pack_color(const Color& color) {
  std::uint64_t bits = 0;
  for (const double channel : color) {
    bits = bits << color_bits |
           static_cast<std::uint64_t>(std::lround(std::clamp(channel, 0.0, 1.0) * color_steps));
  }
  return static_cast<double>(bits);
}

Color unpack_color(double packed) {
  Color color{};
  std::ranges::transform(steps_of(packed), color.begin(),
                         [](unsigned steps) { return static_cast<float>(steps) / color_steps; });
  return color;
}

void Parameter::require_valid(double value) const {
  const bool in_range = value >= min && value <= max;
  if (in_range && values == Values::real) return;
  if (in_range && value == std::floor(value) &&
      (values != Values::power_of_two || std::has_single_bit(static_cast<std::uint64_t>(value)))) {
    return;
  }
  const char* kind = values == Values::real           ? "a number"
                     : values == Values::power_of_two ? "a power of two"
                                                      : "a whole number";
  throw InputError(
      std::format("{} must be {} from {:.12g} to {:.12g}, not {}", name, kind, min, max, value));
}

std::string Parameter::spell(double value) const {
  if (is_number()) return std::format("{}", value);
  if (values == Values::boolean) return value != 0 ? "true" : "false";
  if (values == Values::choice) return choices.at(static_cast<std::size_t>(value));
  const ColorSteps steps = steps_of(value);
  if (std::ranges::any_of(steps, [](unsigned each) { return each % steps_per_byte != 0; }))
    return join(unpack_color(value), ",");
  return '#' + join(steps, "",
                    [](unsigned each) { return std::format("{:02x}", each / steps_per_byte); });
}

double Parameter::parse(std::string_view text) const {
  const auto refusal = [&](std::string_view expected) {
    return InputError(std::format("{} must be {}, not '{}'", name, expected, text));
  };
  if (values == Values::boolean) {
    if (text == "true" || text == "1") return 1;
    if (text == "false" || text == "0") return 0;
    throw refusal("true or false");
  }
  if (values == Values::choice) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end()) throw InputError(unknown_word(name, text, choices));
    return static_cast<double>(found - choices.begin());
  }
  if (values == Values::color) {
    if (const auto color = to_color(text)) return pack_color(*color);
    throw refusal("a color such as #ff8000, or red,green,blue from 0 to 1");
  }
  const auto value = to_number<double>(text);
  if (!value) throw refusal(std::format("a number from {:.12g} to {:.12g}", min, max));
  require_valid(*value);
  return *value;
}

Setting parse_setting(std::string_view text, const std::vector<Parameter>& table) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError(std::format("expected NAME=VALUE, not '{}'", text));
  const Parameter& parameter = find_named(table, text.substr(0, equals), "parameter");
  return {parameter.name, parameter.parse(text.substr(equals + 1))};
}

Parameters::Parameters(const std::vector<Parameter>& table, DeviceClass device) : table_(&table) {
  for (const Parameter& parameter : table) {
    const std::optional<double> smaller =
        device == DeviceClass::software     ? parameter.initial_software
        : device == DeviceClass::integrated ? parameter.initial_integrated
                                            : std::nullopt;
    values_.push_back(smaller.value_or(parameter.initial));
  }
}

std::size_t Parameters::index_of(std::string_view name) const {
  return static_cast<std::size_t>(&find_named(*table_, name, "parameter") - table_->data());
}

double Parameters::operator[](std::string_view name) const { return values_[index_of(name)]; }

std::string Parameters::spelled(std::string_view name) const {
  const std::size_t index = index_of(name);
  return (*table_)[index].spell(values_[index]);
}

void Parameters::set(std::string_view name, double value) {
  const std::size_t index = index_of(name);
  (*table_)[index].require_valid(value);
  values_[index] = value;
}

std::vector<Setting> Parameters::changed(DeviceClass device) const {
  const Parameters defaults(*table_, device);
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (values_[i] != defaults.values_[i]) settings.push_back({(*table_)[i].name, values_[i]});
  }
  return settings;
}

Effect Parameters::effect_of_change_from(const Parameters& other) const {
  Effect effect = Effect::live;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (values_[i] != other.values_[i]) effect = std::max(effect, (*table_)[i].effect);
  }
  return effect;
}

}  // namespace app
