#include "compile/translate/outline.hpp"

#include <algorithm>

namespace app::translate {
namespace {

bool is_built_in_type(std::string_view word) {
  if (is_among(word, {"float", "int", "uint", "bool", "double", "void"})) return true;
  const std::size_t digit = word.find_first_of("234");
  return digit != std::string_view::npos &&
         is_among(word.substr(0, digit), {"vec", "ivec", "uvec", "bvec", "dvec", "mat", "dmat"}) &&
         is_among(word.substr(digit + 1), {"", "x2", "x3", "x4"});
}

Names words_in(const Tokens& tokens, std::size_t first, std::size_t end) {
  Names words;
  for (std::size_t i = first; i < end; ++i) {
    if (tokens.is_name(i))
      words.insert((tokens.at(i - 1) == "." ? "." : "") + std::string(tokens.at(i)));
  }
  return words;
}

}  // namespace

void Outline::read(const Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.at(i) == "struct" && tokens.is_name(i + 1)) structs.emplace(tokens.at(i + 1));
    if (tokens.is_global(i) && names_function(tokens, i)) functions.emplace(tokens.at(i));
    if (tokens.at(i) != "define" || tokens.at(i - 1) != "#") continue;
    std::size_t first = i + 2;
    while (first < tokens.size() && !tokens[first].starts_macro) ++first;
    std::size_t end = first;
    while (end < tokens.size() && tokens.at(end) != "\n") ++end;
    Names words = words_in(tokens, first, end);
    for (const std::string& parameter : words_in(tokens, i + 2, first)) words.erase(parameter);
    Macro& macro = macros[std::string(tokens.at(i + 1))];
    macro.called = first != i + 2;
    macro.words.merge(words);
    if (!macro.called && end == first + 1) macro.alias = tokens.at(first);
  }
}

std::string_view Outline::resolve(std::string_view word) const {
  // Macros may refer to each other in a circle.
  for (int step = 0; step < 8 && !is_built_in_type(word) && !structs.contains(word); ++step) {
    const auto macro = macros.find(word);
    if (macro == macros.end()) break;
    word = macro->second.alias;
  }
  return word;
}

bool Outline::is_type(std::string_view word) const {
  word = resolve(word);
  return is_built_in_type(word) || structs.contains(word);
}

Names Outline::reached(const Tokens& tokens, std::size_t first, std::size_t end) const {
  Names words = words_in(tokens, first, end);
  for (std::vector<std::string> open(words.begin(), words.end()); !open.empty();) {
    const auto macro = macros.find(open.back());
    open.pop_back();
    if (macro == macros.end()) continue;
    for (const std::string& word : macro->second.words) {
      if (words.insert(word).second) open.push_back(word);
    }
  }
  return words;
}

Names dialect_functions(const Tokens& tokens) {
  Names names;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.is_global(i) && names_function(tokens, i)) names.emplace(tokens.at(i));
    if (tokens.at(i - 1) == "define") continue;
    if (tokens.is(i, {"TANDEM_LIFT_EXACTLY", "TANDEM_SHUFFLE", "TANDEM_REDUCTION", "TANDEM_ATOMIC",
                      "TANDEM_TEXTURE"}) &&
        (tokens.is_global(i) || tokens.at(i) == "TANDEM_TEXTURE"))
      names.emplace(tokens.at(i + 2));
    if (tokens.is(i, {"TANDEM_LIFT", "TANDEM_FUNCTION"}) && tokens.is_global(i))
      names.emplace(tokens.at(i + 4));
  }
  return names;
}

bool names_function(const Tokens& tokens, std::size_t i, std::string_view follower) {
  if (tokens.at(i + 1) != "(" || !tokens.is_name(i) || tokens[i].depth != 0) return false;
  while (tokens.at(i - 1) == "##") i -= 2;
  const bool follows_type = tokens.is_name(i - 1) || tokens.is(i - 1, {"]", ")", ">"});
  if (!follows_type || tokens[i].starts_macro || tokens.at(i - 1) == "define") return false;
  while (tokens.at(i + 1) == "##") i += 2;
  return tokens.at(tokens.skip_to(i + 2, {}) + 1) == follower;
}

std::vector<std::size_t> declared_names(const Tokens& tokens, std::size_t first) {
  std::vector<std::size_t> names{first};
  for (;;) {
    const std::size_t end = tokens.skip_to(names.back(), {",", ";"});
    // A parameter has a type of its own.
    if (tokens.at(end) != "," || !tokens.is_name(end + 1) || tokens.is_name(end + 2)) return names;
    names.push_back(end + 1);
  }
}

std::size_t skip_lengths(const Tokens& tokens, std::size_t i) {
  while (tokens.at(i) == "[") i = tokens.skip_to(i + 1, {}) + 1;
  return i;
}

std::size_t global_constant_at(const Tokens& tokens, std::size_t i) {
  if (!tokens.is(i, {"const", "CONSTANT", "constexpr"}) || !tokens.is_global(i)) return 0;
  const std::size_t name = skip_lengths(tokens, i + 2);
  const bool initialized = tokens.at(skip_lengths(tokens, name + 1)) == "=";
  return tokens.is_name(name) && initialized ? name : 0;
}

}  // namespace app::translate
