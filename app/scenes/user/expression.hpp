#pragma once

#include <climits>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>

#include "plan/parameters.hpp"

namespace app::folder {

/// A size or count in scene.toml: integer arithmetic over int parameters. It has + - * / and
/// parentheses, min(a, b), max(a, b) and ceil(x). Division truncates, except inside ceil().
class Expression {
 public:
  /// Where scene.toml uses the expression, and the results that are allowed there.
  struct Use {
    std::string location;
    std::string key;
    unsigned least;
    unsigned most;
  };
  using Lookup = std::function<Expression(const std::string& name)>;

  Expression() : Expression(1) {}
  explicit Expression(std::int64_t number);
  static Expression parameter(const std::string& name);
  static Expression product(std::span<const Expression> factors);
  /// Throws an InputError if the text is malformed. `lookup` gives the meaning of each name.
  static Expression parse(const std::string& text, const Lookup& lookup);

  [[nodiscard]] Expression used_as(Use use) &&;

  /// Throws an InputError with the file and line for an overflow, a division by zero, or a result
  /// that is not allowed.
  [[nodiscard]] unsigned evaluate(const Parameters& values) const;
  /// Returns the result whatever its range, or nothing if it has none.
  [[nodiscard]] std::optional<std::int64_t> try_evaluate(const Parameters& values) const;

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& location() const { return use_.location; }
  /// Returns the names of the parameters that it depends on.
  [[nodiscard]] std::set<std::string> parameters() const;
  [[nodiscard]] bool uses(const std::string& name) const { return parameters().contains(name); }
  [[nodiscard]] bool is_parameter() const { return terms_.size() == 1 && !parameters().empty(); }

  bool operator==(const Expression& other) const { return terms_ == other.terms_; }

 private:
  enum class Op { number, parameter, add, subtract, multiply, divide, quotient, min, max, ceil };
  struct Term {
    Op op = Op::number;
    std::int64_t number = 0;
    std::string name;
    bool operator==(const Term&) const = default;
  };
  class Parser;

  [[nodiscard]] std::int64_t compute(const Parameters& values) const;

  /// These are in postfix order.
  std::vector<Term> terms_;
  std::string text_;
  Use use_{"", "", 0, INT_MAX};
};

/// Returns " with a = 1, b = 2" for the named parameters, or an empty text if there are none.
std::string with_values(const std::set<std::string>& names, const Parameters& parameters);

}  // namespace app::folder
