#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <format>

#include "compile/translate/passes.hpp"

namespace app::translate {
namespace {

bool is_swizzle(std::string_view word) {
  const auto within = [&](std::string_view letters) {
    return word.find_first_not_of(letters) == std::string_view::npos;
  };
  // A vector has x, y, z and w as real members.
  return !word.empty() && word.size() <= 4 &&
         ((word.size() > 1 && within("xyzw")) || within("rgba") || within("stpq"));
}

/// Returns 'x', 'y' for xy.
std::string letters_of(std::string_view swizzle) {
  std::string list;
  for (const char letter : swizzle) list += std::format("{}'{}'", list.empty() ? "" : ", ", letter);
  return list;
}

/// In GLSL a literal has 32 bits, unless it ends in lf.
void spell_literal(Token& token) {
  const std::string text(token.text);
  if (text == "." || text.find_first_of(".0123456789") != 0) return;
  char* end = nullptr;
  const std::uint64_t whole = std::strtoull(text.c_str(), &end, 0);
  if (*end == '\0') {
    if (whole > INT32_MAX && whole <= UINT32_MAX) token.replacement = "int(" + text + ')';
    // C++ would take a sign that follows for part of an exponent.
    if (text.ends_with('e') || text.ends_with('E')) token.after += ' ';
  } else if (text.ends_with("lf") || text.ends_with("LF")) {
    token.replacement = text.substr(0, text.size() - 2);
  } else if (text.find_first_not_of("0123456789.eE+-") == std::string::npos) {
    // C++ refuses a literal that is too large or too small for a float.
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    token.replacement = value >= 0x1.ffffffp127          ? "(1.0f / 0.0f)"
                        : value != 0 && value < 0x1p-149 ? "0.0f"
                                                         : text + 'f';
  }
}

/// Returns the words that the kernel declares as names, though C++ or CUDA has a use for them.
/// A kernel that does not declare one may be using it as CUDA.
Names reserved_names(const Tokens& tokens, const Context& context) {
  // clang-format off
  const Words reserved{
      "alignas", "alignof", "and", "and_eq", "assert", "auto", "bitand", "bitor", "blockDim",
      "blockIdx", "catch", "char", "compl", "concept", "consteval", "constexpr", "constinit",
      "decltype", "delete", "explicit", "export", "friend", "gridDim", "mutable", "new", "not_eq",
      "NULL", "nullptr", "or", "or_eq", "private", "protected", "register", "requires", "run",
      "signed", "threadIdx", "throw", "try", "typeid", "typename", "virtual", "xor", "xor_eq"};
  // clang-format on
  Names names;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens.is(i, reserved) || context.given.contains(tokens.at(i))) continue;
    const bool typed = context.all.is_type(tokens.at(i - 1)) && !tokens.is_name(i + 1);
    const bool listed = tokens.at(i - 1) == "," && tokens.is(i + 1, {"=", ",", ";"});
    if (typed || listed || tokens.is(i - 1, {"define", "struct"})) names.emplace(tokens.at(i));
  }
  return names;
}

/// `^^` binds more tightly than only `||`, so its operands get parentheses.
void spell_exclusive_or(Tokens& tokens, std::size_t at) {
  const Words ends{"||", "^^", "?", ":", ",", ";", "=", "return"};
  std::size_t first = at;
  while (first > 0 && !tokens[first].starts_macro && !tokens.is(first - 1, ends) &&
         !tokens.is(first - 1, {"(", "[", "{", "}"})) {
    first = tokens.is(first - 1, {")", "]"}) ? tokens.opening(first - 1) : first - 1;
    if (first == tokens.size()) return;
  }
  tokens[first].before.insert(0, "(");
  tokens[at].replacement = ") != (";
  tokens[tokens.skip_to(at + 1, ends) - 1].after += ')';
}

/// Turns `x.length()`, whose dot is at `dot`, into a call that takes x.
void spell_length(Tokens& tokens, std::size_t dot) {
  std::size_t first = dot - 1;
  while (first < tokens.size()) {
    if (tokens.is(first, {")", "]"})) first = tokens.opening(first);
    const bool follows = tokens.is_name(first - 1) || tokens.is(first - 1, {"]", ")"});
    const bool continues = tokens.at(first - 1) == "." || tokens.at(first) == "." ||
                           (tokens.is(first, {"(", "["}) && follows);
    if (!continues || tokens[first].starts_macro) break;
    --first;
  }
  tokens[first].before += "tandem_length(";
  tokens.erase(dot, dot + 3);
}

}  // namespace

void spell_expressions_in_cuda(Tokens& tokens, Context& context) {
  const Names reserved = reserved_names(tokens, context);
  Names swizzles;
  Names parameters;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Token& token = tokens[i];
    if (token.text == "#" && !tokens.is(i + 1, {"define", "undef", "ifdef", "ifndef"}) &&
        (!tokens[i - 1].in_directive || tokens.at(i - 1) == "\n")) {
      const std::size_t end = tokens.skip_to(i + 1, {});
      if (tokens.at(i + 1) == "extension") tokens.erase(i, end);
      i = end;
      continue;
    }
    if (token.text == "\n") parameters.clear();
    if (token.text == "define") {
      for (std::size_t j = i + 2; j < tokens.size() && !tokens[j].starts_macro; ++j)
        parameters.emplace(tokens.at(j));
    }
    spell_literal(token);
    if (token.text == "^^") spell_exclusive_or(tokens, i);
    if (token.text == "in" && tokens.is_name(i + 1)) token.replacement = "";
    if (token.text == "precise" && tokens.is_name(i + 1)) token.replacement = "";
    if (tokens.is(i, {"sampler2D", "sampler3D"})) token.replacement = "auto";
    if (is_swizzle(token.text)) swizzles.emplace(token.text);
    if (reserved.contains(token.text)) {
      token.replacement = std::format("tandem_own_{}", token.text);
    } else if (tokens.at(i - 1) == "." && tokens.is_name(i) && tokens.at(i + 1) != "##") {
      if (token.text == "length" && tokens.at(i + 1) == "(" && tokens.at(i + 2) == ")") {
        spell_length(tokens, i - 1);
      } else if (is_swizzle(token.text) || parameters.contains(token.text) ||
                 context.own.macros.contains(token.text)) {
        token.replacement = std::format("TANDEM_MEMBER({})", token.text);
      }
    }
  }
  for (const std::string& swizzle : swizzles) {
    context.preface +=
        std::format("#define TANDEM_SWIZZLE_{} , tandem_swizzle(::tandem::Letters<{}>())\n",
                    swizzle, letters_of(swizzle));
  }
}

void complete_structs(Tokens& tokens, Context& context) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.at(i) != "struct") continue;
    const std::size_t open = tokens.skip_to(i + 1, {"{", ";"});
    const std::size_t end = tokens.skip_to(open + 1, {});
    if (tokens.at(open) != "{" || tokens.at(end) != "}") continue;
    bool has_operators = false;
    for (std::size_t j = open + 1; j < end; ++j) {
      has_operators |= tokens.at(j) == "operator";
      if (tokens[j].depth != tokens[i].depth + 1) continue;
      const std::size_t last = tokens.skip_to(j, {";"});
      const bool is_macro =
          context.own.macros.contains(tokens.at(j)) && tokens.is(j - 1, {"{", ";"});
      if (!is_macro && (!tokens.is(j + 1, {";", ",", "[", "="}) || tokens.at(last) != ";"))
        continue;
      for (const std::string& field : context.own.reached(tokens, j, j + 1)) {
        if (is_swizzle(field))
          tokens[is_macro ? end - 1 : last].after +=
              std::format(" TANDEM_FIELD({}, {})", field, letters_of(field));
      }
    }
    if (!has_operators && open == i + 2)
      tokens[end].before +=
          std::format(" bool operator==(const {}&) const = default; ", tokens.at(i + 1));
  }
}

}  // namespace app::translate
