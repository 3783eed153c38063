#include "scenes/user/expression.hpp"

#include <charconv>
#include <numeric>
#include <stdexcept>

#include "compile/directives.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

/// This bounds both the parser's recursion and the growth of sizes that are made of other sizes.
constexpr std::size_t most_terms = 1000;

std::int64_t times(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  constexpr std::int64_t limit = INT64_MAX / 2;  // The sum of two products cannot overflow.
  if (__builtin_mul_overflow(a, b, &product) || product > limit || product < -limit)
    throw std::range_error("overflows");
  return product;
}

/// An exact fraction in lowest terms, with a positive denominator.
struct Fraction {
  explicit Fraction(std::int64_t above, std::int64_t below = 1) {
    if (below == 0) throw std::range_error("divides by zero");
    const std::int64_t divisor = std::gcd(above, below) * (below < 0 ? -1 : 1);
    numerator = above / divisor;
    denominator = below / divisor;
  }

  std::int64_t numerator = 0;
  std::int64_t denominator = 1;
};

}  // namespace

class Expression::Parser {
 public:
  Parser(std::string_view text, const Lookup& lookup)
      : whole_(text), rest_(text), lookup_(lookup) {}

  std::vector<Term> read() && {
    if (whole_.size() > most_terms)
      throw InputError(std::format("an expression has at most {} characters", most_terms));
    sum();
    if (!rest_.empty()) expected("+, -, * or /");
    return std::move(terms_);
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    throw InputError(
        std::format("in \"{}\", expected {} {}", whole_, what,
                    rest_.empty() ? "at the end" : std::format("before \"{}\"", rest_)));
  }

  bool take(char symbol) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void require(char symbol) {
    if (!take(symbol)) expected(std::format("'{}'", symbol));
  }

  void sum() {
    product();
    for (bool adds = false; (adds = take('+')) || take('-');) {
      product();
      terms_.push_back({adds ? Op::add : Op::subtract});
    }
  }

  void product() {
    factor();
    for (bool multiplies = false; (multiplies = take('*')) || take('/');) {
      factor();
      terms_.push_back({multiplies ? Op::multiply : open_ceils_ > 0 ? Op::divide : Op::quotient});
    }
  }

  void factor() {
    if (take('-')) {
      terms_.push_back({Op::number, 0});
      factor();
      return terms_.push_back({Op::subtract});
    }
    if (take('(')) {
      sum();
      return require(')');
    }
    const std::string word(rest_.substr(0, rest_.find_first_not_of(identifier_characters)));
    if (word.empty()) expected("a whole number, a name or '('");
    if (word[0] >= '0' && word[0] <= '9') return number(word);
    rest_.remove_prefix(word.size());
    if (take('(')) return call(word);
    const std::vector<Term> meaning = lookup_(word).terms_;
    terms_.insert(terms_.end(), meaning.begin(), meaning.end());
    if (terms_.size() > most_terms)
      throw InputError(std::format("\"{}\" expands to more than {} terms", whole_, most_terms));
  }

  void number(std::string_view digits) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{}) throw InputError(std::format("the number {} overflows", digits));
    if (end != digits.end() || rest_.substr(digits.size()).starts_with('.'))
      expected("a whole number");
    rest_.remove_prefix(digits.size());
    terms_.push_back({Op::number, value});
  }

  void call(const std::string& name) {
    if (name == "ceil") {
      ++open_ceils_;
      sum();
      --open_ceils_;
    } else if (name == "min" || name == "max") {
      sum();
      require(',');
      sum();
    } else {
      throw InputError(unknown_word("function", name, {"ceil", "min", "max"}));
    }
    require(')');
    terms_.push_back({name == "ceil" ? Op::ceil : name == "min" ? Op::min : Op::max});
  }

  std::string_view whole_;
  std::string_view rest_;
  const Lookup& lookup_;
  unsigned open_ceils_ = 0;
  std::vector<Term> terms_;
};

Expression::Expression(std::int64_t number)
    : terms_{{Op::number, number}}, text_(std::to_string(number)) {}

Expression Expression::parameter(const std::string& name) {
  Expression result;
  result.terms_ = {{Op::parameter, 0, name}};
  result.text_ = name;
  return result;
}

Expression Expression::product(std::span<const Expression> factors) {
  Expression result = factors.front();
  for (const Expression& factor : factors.subspan(1)) {
    result.terms_.insert(result.terms_.end(), factor.terms_.begin(), factor.terms_.end());
    result.terms_.push_back({Op::multiply});
    result.text_ = std::format("({})*({})", result.text_, factor.text_);
  }
  return result;
}

Expression Expression::parse(const std::string& text, const Lookup& lookup) {
  Expression result;
  result.terms_ = Parser(text, lookup).read();
  result.text_ = text;
  return result;
}

Expression Expression::used_as(Use use) && {
  use_ = std::move(use);
  return std::move(*this);
}

std::int64_t Expression::compute(const Parameters& values) const {
  std::vector<Fraction> stack;
  for (const auto& [op, number, name] : terms_) {
    if (op == Op::number || op == Op::parameter) {
      stack.emplace_back(op == Op::number ? number : static_cast<std::int64_t>(values[name]));
      continue;
    }
    const Fraction b = stack.back();
    if (op == Op::ceil) {
      stack.back() =
          Fraction(b.numerator / b.denominator + (b.numerator % b.denominator > 0 ? 1 : 0));
      continue;
    }
    stack.pop_back();
    Fraction& a = stack.back();
    const std::int64_t left = times(a.numerator, b.denominator);
    const std::int64_t right = times(b.numerator, a.denominator);
    const std::int64_t common = times(a.denominator, b.denominator);
    if (op == Op::add) a = Fraction(left + right, common);
    if (op == Op::subtract) a = Fraction(left - right, common);
    if (op == Op::multiply) a = Fraction(times(a.numerator, b.numerator), common);
    if (op == Op::divide || op == Op::quotient) a = Fraction(left, right);
    if (op == Op::quotient) a = Fraction(a.numerator / a.denominator);
    if ((op == Op::min && right < left) || (op == Op::max && right > left)) a = b;
  }
  return stack.back().numerator;
}

std::optional<std::int64_t> Expression::try_evaluate(const Parameters& values) const try {
  return compute(values);
} catch (const std::range_error&) {
  return std::nullopt;
}

unsigned Expression::evaluate(const Parameters& values) const {
  const auto refusal = [&](std::string_view what, std::string_view remedy) {
    return InputError(std::format("{}: {} = \"{}\" {}{}{}", use_.location, use_.key, text_, what,
                                  with_values(parameters(), values), remedy));
  };
  std::int64_t result = 0;
  try {
    result = compute(values);
  } catch (const std::range_error& error) {
    throw refusal(error.what(), "");
  }
  if (result < use_.least || result > use_.most) {
    throw refusal(std::format("is {}", result),
                  std::format(", but it must be from {} to {}", use_.least, use_.most));
  }
  return static_cast<unsigned>(result);
}

std::set<std::string> Expression::parameters() const {
  std::set<std::string> names;
  for (const Term& term : terms_) {
    if (term.op == Op::parameter) names.insert(term.name);
  }
  return names;
}

std::string with_values(const std::set<std::string>& names, const Parameters& parameters) {
  const auto setting = [&](const std::string& name) {
    return std::format("{} = {:.0f}", name, parameters[name]);
  };
  return names.empty() ? "" : " with " + join(names, ", ", setting);
}

}  // namespace app::folder
