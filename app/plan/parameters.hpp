#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/device_traits.hpp"

namespace app {

/// Every value is held as one number: a boolean as 0 or 1, a choice as its index, and a color as
/// pack_color() returns it.
enum class Values { real, integer, power_of_two, boolean, choice, color };

/// Red, green and blue, each from 0 to 1.
using Color = std::array<float, 3>;

double pack_color(const Color& color);
Color unpack_color(double packed);

/// What a change of a parameter costs.
enum class Effect {
  live,     ///< The next frame reads it.
  replan,   ///< The plan is made again, and the state carries over.
  restart,  ///< The scene starts over.
};

/// One row of the table that feeds the UI, `--set` and `list`.
struct Parameter {
  std::string name;
  std::string help;
  Values values = Values::real;
  Effect effect = Effect::live;
  double initial = 0;
  double min = 0;
  double max = 1;
  bool logarithmic = false;
  /// Smaller defaults that keep slower devices interactive.
  std::optional<double> initial_integrated;
  std::optional<double> initial_software;
  /// The names of a choice's values.
  std::vector<std::string> choices;

  [[nodiscard]] bool is_number() const { return values <= Values::power_of_two; }
  /// Throws an InputError that names the limit if `value` is not allowed.
  void require_valid(double value) const;
  /// Returns a valid value as `--set` takes it, such as "0.5", "true", "smooth" or "#ff8000".
  [[nodiscard]] std::string spell(double value) const;
  /// Reads such a text. Throws an InputError that says what is allowed.
  [[nodiscard]] double parse(std::string_view text) const;
};

struct Setting {
  std::string name;
  double value = 0;
};

/// Parses and checks "NAME=VALUE" against `table`.
Setting parse_setting(std::string_view text, const std::vector<Parameter>& table);

/// The current, always valid, values of a table's parameters. The table must outlive it.
class Parameters {
 public:
  Parameters(const std::vector<Parameter>& table, DeviceClass device);

  [[nodiscard]] double operator[](std::string_view name) const;
  [[nodiscard]] float real(std::string_view name) const {
    return static_cast<float>((*this)[name]);
  }
  [[nodiscard]] unsigned count(std::string_view name) const {
    return static_cast<unsigned>((*this)[name]);
  }
  [[nodiscard]] Color color(std::string_view name) const { return unpack_color((*this)[name]); }
  /// Returns the value as `--set` takes it.
  [[nodiscard]] std::string spelled(std::string_view name) const;
  [[nodiscard]] const std::vector<Parameter>& table() const { return *table_; }

  void set(std::string_view name, double value);

  /// Returns the parameters that are not at their defaults for `device`.
  [[nodiscard]] std::vector<Setting> changed(DeviceClass device) const;
  /// Returns the costliest effect among the parameters that differ from `other`.
  [[nodiscard]] Effect effect_of_change_from(const Parameters& other) const;

  bool operator==(const Parameters&) const = default;

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name) const;

  const std::vector<Parameter>* table_;
  std::vector<double> values_;
};

}  // namespace app
