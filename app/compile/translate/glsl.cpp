#include <algorithm>
#include <array>
#include <format>
#include <ranges>

#include "compile/includes.hpp"
#include "compile/translate/passes.hpp"

namespace app::translate {
namespace {

/// Built-in functions of one shape. A form is the result and then the parameters, where T is each
/// of `types` in turn, and S is its scalar.
struct Family {
  std::string_view names;
  std::string_view forms;
  std::string_view types = "float vec2 vec3 vec4";
};

constexpr std::string_view numbers =
    "float vec2 vec3 vec4 int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4";
constexpr std::array families{
    Family{"radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp exp2 log "
           "log2 sqrt inversesqrt floor ceil trunc round roundEven fract normalize",
           "TT"},
    Family{"abs sign", "TT", numbers.substr(0, numbers.find(" uint"))},
    Family{"min max", "TTT TTS", numbers},
    Family{"clamp", "TTTT TTSS", numbers},
    Family{"atan", "TT TTT"},
    Family{"pow reflect", "TTT"},
    Family{"mod", "TTT TTS"},
    Family{"step", "TTT TST"},
    Family{"mix", "TTTT TTTS"},
    Family{"smoothstep", "TTTT TSST"},
    Family{"fma faceforward", "TTTT"},
    Family{"refract", "TTTS"},
    Family{"length", "ST"},
    Family{"distance dot", "STT"},
    Family{"cross", "TTT", "vec3"},
    Family{"inverse transpose", "TT", "mat2 mat3 mat4"},
    Family{"determinant", "ST", "mat2 mat3 mat4"}};

auto words_of(std::string_view text) {
  return std::views::split(text, ' ') | std::views::transform([](auto word) {
           return std::string_view(word.begin(), word.end());
         });
}

/// Returns a function that only calls the built-in one, for each of its lists of parameter types.
std::map<std::string, std::string> forwarders(std::string_view name, const Family& family) {
  std::map<std::string, std::string> functions;
  for (const std::string_view type : words_of(family.types)) {
    const std::string_view scalar = type[0] == 'i' ? "int" : type[0] == 'u' ? "uint" : "float";
    for (const std::string_view form : words_of(family.forms)) {
      std::string types;
      std::string parameters;
      std::string arguments;
      for (std::size_t i = 1; i < form.size(); ++i) {
        const std::string_view each = form[i] == 'T' ? type : scalar;
        types += std::format("{} ", each);
        parameters += std::format("{}{} a{}", i == 1 ? "" : ", ", each, i);
        arguments += std::format("{}a{}", i == 1 ? "" : ", ", i);
      }
      functions[types] = std::format("{0} tandem_own_{1}({2}) {{ return {1}({3}); }}\n",
                                     form[0] == 'T' ? type : scalar, name, parameters, arguments);
    }
  }
  return functions;
}

/// Returns the parameter types of each of the kernel's definitions of `name`.
Names signatures_of(const Tokens& tokens, std::string_view name, const Outline& outline) {
  Names signatures;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.at(i) != name || !names_function(tokens, i)) continue;
    std::string types;
    for (const std::size_t end = tokens.skip_to(i + 2, {}); i < end; ++i) {
      if (outline.is_type(tokens.at(i))) types += std::format("{} ", tokens.at(i));
    }
    signatures.insert(types);
  }
  return signatures;
}

}  // namespace

void allow_redefinitions(Tokens& tokens, Context& context) {
  for (const Family& family : families) {
    for (const std::string_view name : words_of(family.names)) {
      if (!context.own.functions.contains(name)) continue;
      std::map others = forwarders(name, family);
      const Names own = signatures_of(tokens, name, context.all);
      if (std::erase_if(others, [&](const auto& each) { return own.contains(each.first); }) == 0)
        continue;
      for (const auto& [types, function] : others) context.preface += function;
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens.at(i) == name && tokens.is(i + 1, {"(", "\n"}) && tokens.at(i - 1) != ".")
          tokens[i].before = "tandem_own_";
      }
      context.dialect.functions.emplace("tandem_own_" + std::string(name));
      context.dialect.functions.emplace(name);
    }
  }
}

void relax_constants(Tokens& tokens, Context& context) {
  Names variables = context.given;
  const auto is_computed = [&](const std::string& word) {
    return variables.contains(word) || context.dialect.functions.contains(word);
  };
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::size_t first = global_constant_at(tokens, i);
    if (first == 0 || tokens.at(i) != "const") continue;
    const std::size_t end = tokens.skip_to(first, {";"});
    if (std::ranges::none_of(context.all.reached(tokens, first + 1, end), is_computed)) continue;
    tokens[i].replacement = "";
    for (const std::size_t name : declared_names(tokens, first)) variables.emplace(tokens.at(name));
  }
}

void provide_samplers(Tokens& tokens, Context& context, Tokens& bindings) {
  bool needed = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool type = tokens.is(i, {"sampler2D", "sampler3D"});
    const bool function =
        tokens.is(i, {"texture", "textureLod", "textureGrad", "texelFetch", "textureSize"}) &&
        tokens.is(i + 1, {"(", "\n"}) && !context.given.contains(tokens.at(i));
    if (type) tokens[i].replacement = std::format("tandem_S{}", tokens.at(i).substr(1));
    if (function) tokens[i].before = "tandem_";
    needed |= type || function;
  }
  if (!needed) return;
  // Each binding reads like IMAGE(0, rgba8, name, read).
  for (const std::string_view kind : {"IMAGE", "VOLUME"}) {
    std::string list;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      if (bindings.at(i) != kind || bindings.at(i + 8) == "write") continue;
      list += std::format(" TANDEM_EACH({}, {}, {})", bindings.at(i + 2), bindings.at(i + 6),
                          bindings.at(i + 8));
      bindings[i + 6].before = "tandem_image_";
      if (bindings.at(i + 8) == "read_write") context.preface += "#define TANDEM_UPDATES_IMAGES\n";
    }
    context.preface +=
        std::format("#define TANDEM_SAMPLERS_{}D(TANDEM_EACH){}\n", kind == "IMAGE" ? 2 : 3, list);
  }
  context.preface += expand_includes({}, "shaders/samplers.glsl");
}

}  // namespace app::translate
