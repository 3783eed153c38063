#include "plan/parameters.hpp"

#include <bit>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace app {

void Parameter::require_valid(double value) const {
  const bool in_range = value >= min && value <= max;
  if (in_range && values == Values::real) return;
  if (in_range && value == std::floor(value) &&
      (values == Values::integer || std::has_single_bit(static_cast<std::uint64_t>(value)))) {
    return;
  }
  const char* kind = values == Values::real      ? "a number"
                     : values == Values::integer ? "a whole number"
                                                 : "a power of two";
  throw InputError(
      std::format("{} must be {} from {:.12g} to {:.12g}, not {}", name, kind, min, max, value));
}

Setting parse_setting(std::string_view text, const std::vector<Parameter>& table) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError(std::format("expected NAME=VALUE, not '{}'", text));
  const Parameter& parameter = find_named(table, text.substr(0, equals), "parameter");
  std::string_view digits = text.substr(equals + 1);
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end()) {
    throw InputError(std::format("{} must be a number from {:.12g} to {:.12g}, not '{}'",
                                 parameter.name, parameter.min, parameter.max, digits));
  }
  parameter.require_valid(value);
  return {parameter.name, value};
}

Parameters::Parameters(const std::vector<Parameter>& table, DeviceClass device) : table_(&table) {
  for (const Parameter& parameter : table) {
    const double smaller = device == DeviceClass::software     ? parameter.initial_software
                           : device == DeviceClass::integrated ? parameter.initial_integrated
                                                               : 0;
    values_.push_back(smaller != 0 ? smaller : parameter.initial);
  }
}

std::size_t Parameters::index_of(std::string_view name) const {
  return static_cast<std::size_t>(&find_named(*table_, name, "parameter") - table_->data());
}

double Parameters::operator[](std::string_view name) const { return values_[index_of(name)]; }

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
