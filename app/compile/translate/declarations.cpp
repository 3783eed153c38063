#include <algorithm>
#include <format>

#include "compile/translate/passes.hpp"

namespace app::translate {
namespace {

/// A struct's functions may be called before they are defined, and must not be declared twice.
void erase_prototype(Tokens& tokens, std::size_t name, const Context& context) {
  std::size_t first = name - 1;
  while (tokens.at(first) == "]") first = tokens.opening(first) - 1;
  if (!context.all.is_type(tokens.at(first))) return;
  while (tokens.is(first - 1, {"FUNCTION", "const"})) --first;
  tokens.erase(first, tokens.skip_to(name, {";"}) + 1);
}

void spell_function(Tokens& tokens, std::size_t name, Context& context, Names& overloaded) {
  const std::string word(tokens.at(name));
  if (word == "main") tokens[name].replacement = "run";
  // Every call of pow() becomes one of tandem_pow().
  const std::string called = word == "pow" ? "tandem_pow" : word;
  if (tokens.is_global(name) && context.dialect.functions.contains(called)) {
    tokens[name].replacement = "tandem_own_" + called;
    if (overloaded.insert(word).second)
      context.preface += std::format("TANDEM_OVERLOAD({})\n", called);
  }
  while (tokens.at(name - 1) == "##") name -= 2;
  // The index checks work only in code that is inlined into the kernel.
  tokens[name].before += "TANDEM_INLINE ";
}

/// Tells whether the C++ compiler can evaluate the tokens.
bool is_constant(const Tokens& tokens, std::size_t first, std::size_t end, const Context& context,
                 const Names& constants, bool is_integer) {
  for (std::size_t i = first; i < end; ++i) {
    // Shaders make an infinity this way, but a constant expression may not.
    if (tokens.at(i) == "/" && tokens.at(i + 1).find_first_not_of("0.f") == std::string_view::npos)
      return false;
  }
  const auto is_spelled_here = [&](const std::string& word) {
    return std::ranges::none_of(context.all.macros, [&](const auto& macro) {
      return context.own.macros.contains(macro.first) && macro.second.words.contains(word);
    });
  };
  return std::ranges::all_of(context.all.reached(tokens, first, end), [&](const std::string& word) {
    if (is_among(word, {"min", "max", "abs"})) return is_integer && is_spelled_here(word);
    return context.all.is_type(word) || context.all.macros.contains(word) ||
           constants.contains(word) ||
           is_among(word, {"true", "false", "tandem_length", ".x", ".y", ".z", ".w"});
  });
}

/// A constant is static where it can be, so that it may be the length of an array, and so that
/// threads share a table. Otherwise each thread computes it.
void spell_constant(Tokens& tokens, std::size_t keyword, std::size_t first, const Context& context,
                    Names& constants) {
  const bool is_static = tokens.at(keyword) != "const" || tokens.at(keyword - 1) == "static";
  for (const std::size_t name : declared_names(tokens, first)) {
    const std::size_t end = tokens.skip_to(name, {",", ";"});
    const bool known = is_static || is_constant(tokens, name + 1, end, context, constants,
                                                tokens.is(keyword + 1, {"int", "uint"}));
    constants.erase(std::string(tokens.at(name)));
    if (known) constants.emplace(tokens.at(name));
    if (is_static) continue;
    const std::string qualifier = known ? "CONSTANT" : "const";
    tokens[name == first ? keyword : name - 1].replacement =
        name == first ? qualifier
                      : std::format("; {} {} ", qualifier, tokens.spelling(keyword + 1, first));
    for (std::size_t i = name; i < end && known; ++i) {
      if (tokens.is(i, {"min", "max", "abs"}) && tokens.at(i + 1) == "(")
        tokens[i].before += "tandem_constant_";
    }
  }
}

/// In GLSL, a variable's initializer still sees what the name meant before, as in
/// `float length = length(v)`. So the value goes into another variable first.
void spell_scopes(Tokens& tokens, std::size_t first, const Context& context) {
  for (const std::size_t name : declared_names(tokens, first)) {
    if (tokens.at(name + 1) != "=") continue;
    const std::size_t end = tokens.skip_to(name, {",", ";"});
    if (!context.all.reached(tokens, name + 2, end).contains(tokens.at(name))) continue;
    tokens[name].replacement = std::format("tandem_initial_{}", name);
    tokens[end - 1].after += std::format(", {} = tandem_initial_{}", tokens.at(name), name);
  }
}

void spell_out_parameter(Tokens& tokens, std::size_t qualifier) {
  std::size_t end = qualifier + 1;
  for (int open = 0;; ++end) {
    end = tokens.skip_to(end, {",", "<", ">"});
    if (!tokens.is(end, {"<", ">"}) && (open == 0 || tokens.at(end) != ",")) break;
    open += tokens.at(end) == "<" ? 1 : tokens.at(end) == ">" ? -1 : 0;
  }
  const std::size_t name = end - 1;
  const std::size_t close = tokens.skip_to(end, {});
  const bool is_named = name > qualifier + 1 && tokens.is_name(name);
  const bool has_directives = tokens.spelling(qualifier, close).find('#') != std::string::npos ||
                              (tokens.at(qualifier - 1) == "\n");
  tokens[qualifier].replacement = "";
  // An array is too large to copy, and a macro may hide the function's body.
  if (!is_named || tokens.at(close + 1) != "{" || tokens.at(name - 1) == ">" || has_directives) {
    tokens[is_named ? name - 1 : name].after += '&';
    return;
  }
  tokens[qualifier].replacement = "tandem_out<";
  tokens[name].replacement = std::format("> tandem_out_{}", name);
  tokens[close + 1].after += std::format(
      " auto tandem_copy_{0} = tandem_out_{0}.tandem_open(); auto& {1} = "
      "tandem_copy_{0}.tandem_value;",
      name, tokens.at(name));
}

}  // namespace

void spell_declarations_in_cuda(Tokens& tokens, Context& context) {
  Names constants;
  Names overloaded;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.is_global(i) && names_function(tokens, i, ";")) erase_prototype(tokens, i, context);
    if (names_function(tokens, i)) spell_function(tokens, i, context, overloaded);
    if (const std::size_t name = global_constant_at(tokens, i))
      spell_constant(tokens, i, name, context, constants);
    if (!tokens.is_global(i) && context.all.is_type(tokens.at(i)) && tokens.is_name(i + 1) &&
        tokens.at(i - 1) != "define")
      spell_scopes(tokens, i + 1, context);
  }
}

void spell_out_parameters(Tokens& tokens, Context& /*context*/) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool before_type = tokens.is_name(i + 1) || tokens.at(i + 1) == "::";
    if (tokens.is(i, {"out", "inout"}) && before_type && tokens.at(i - 1) != "define")
      spell_out_parameter(tokens, i);
  }
}

}  // namespace app::translate
