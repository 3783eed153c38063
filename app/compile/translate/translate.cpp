#include "compile/translate/translate.hpp"

#include <format>

#include "compile/includes.hpp"
#include "compile/translate/passes.hpp"

namespace app {
namespace {

using namespace translate;

/// Replaces `text` with what `step` makes of its tokens.
template <class Step>
void rewrite(std::string& text, Context& context, Step step) {
  Tokens tokens(text);
  step(tokens, context);
  text = tokens.text();
}

/// Does the same for the line that defines `macro`.
template <class Step>
void rewrite_macro(std::string& text, std::string_view macro, Context& context, Step step) {
  const std::size_t first = text.find(std::format("#define {}", macro));
  const std::size_t length = text.find('\n', first) - first;
  std::string line = text.substr(first, length);
  rewrite(line, context, step);
  text.replace(first, length, line);
}

/// Drops precision qualifiers, so that every float has 32 bits. A large grid is launched in parts,
/// which GLSL's own variables know nothing of.
void spell_in_both(Tokens& tokens, Context& context) {
  const Words precisions{"highp", "mediump", "lowp"};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens.at(i);
    if (word == "precision" && tokens.is(i + 1, precisions)) tokens.erase(i, i + 4);
    if (is_among(word, precisions) && tokens.at(i - 1) != "define") tokens.erase(i, i + 1);
    if (word == "gl_GlobalInvocationID") tokens[i].replacement = "global_index()";
    if (word == "gl_WorkGroupID") tokens[i].replacement = "block_index()";
    if (word == "gl_NumWorkGroups") tokens[i].replacement = "grid_size()";
    if (is_among(word, {"texture2D", "texture3D"}) && !context.own.functions.contains(word))
      tokens[i].replacement = "texture";
  }
}

/// Sets each scalar, vector and matrix that has no initializer to zero. WebGL does, and shaders
/// that were written for it count on that.
void initialize_variables(Tokens& tokens, Context& context) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.at(i) == "struct") i = tokens.skip_to(i, {";"});
    // Outside braces, a macro may hold a struct's fields.
    const bool starts_statement = tokens.is(i - 1, {";", "{", "}", "\n", ""}) &&
                                  (!tokens[i].in_directive || tokens[i].depth > 0);
    const bool starts_loop = tokens.at(i - 1) == "(" && tokens.at(i - 2) == "for";
    if ((!starts_statement && !starts_loop) || !tokens.is_name(i + 1)) continue;
    const std::string_view type = context.all.resolve(tokens.at(i));
    if (!context.all.is_type(type) || context.all.structs.contains(type)) continue;
    const std::vector<std::size_t> names = declared_names(tokens, i + 1);
    if (tokens.at(tokens.skip_to(names.back(), {",", ";"})) != ";") continue;
    for (const std::size_t name : names) {
      if (tokens.is(name + 1, {",", ";"}))
        tokens[name].after = std::format(" = {}(0)", tokens.at(i));
    }
  }
}

/// A kernel may define a function or a macro that has the name of one of the dialect's macros.
/// pow() stays, so that a kernel can add to its overloads.
void release_names(Context& context) {
  for (const auto& [name, macro] : context.dialect.macros) {
    const bool redefined = context.own.macros.contains(name) ||
                           (context.own.functions.contains(name) && name != "pow");
    if (redefined && (macro.called || name == "atan"))
      context.preface += std::format("#undef {}\n", name);
  }
}

}  // namespace

std::string translate_kernel(const std::string& source, const Pass& pass, Language language) {
  const std::size_t first = source.find(body_start);
  const std::size_t end = source.rfind(body_end);
  std::string dialect = source.substr(0, first);
  std::string body = source.substr(first, end - first);

  Context context;
  for (const Binding& binding : pass.bindings) context.given.insert(binding.name);
  for (const Argument& argument : pass.arguments) context.given.insert(argument.name);
  const Tokens given(std::string_view(source).substr(0, first));
  context.dialect.read(given);
  context.all = context.dialect;
  if (language == Language::cuda) context.dialect.functions.merge(dialect_functions(given));
  context.own.read(Tokens(body));
  rewrite(body, context, spell_in_both);
  context.all.read(Tokens(body));
  rewrite(body, context, initialize_variables);

  if (language == Language::cuda) {
    release_names(context);
    rewrite(body, context, spell_expressions_in_cuda);
    // Some names have changed.
    context.all.read(Tokens(body));
    rewrite_macro(dialect, "TANDEM_STRUCTS", context, complete_structs);
    for (const auto step :
         {spell_declarations_in_cuda, wrap_arrays, complete_structs, spell_out_parameters})
      rewrite(body, context, step);
  } else {
    rewrite(body, context, allow_redefinitions);
    rewrite(body, context, relax_constants);
    rewrite_macro(dialect, "TANDEM_BINDINGS", context, [&](Tokens& bindings, Context&) {
      rewrite(body, context,
              [&](Tokens& tokens, Context&) { provide_samplers(tokens, context, bindings); });
    });
    release_names(context);
  }
  return dialect + context.preface + body + source.substr(end);
}

}  // namespace app
