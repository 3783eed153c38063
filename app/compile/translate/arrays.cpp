#include <algorithm>
#include <format>
#include <ranges>
#include <span>

#include "compile/translate/passes.hpp"

namespace app::translate {
namespace {

using Lengths = std::vector<std::string>;

std::string array_of(std::string type, std::span<const std::string> lengths) {
  for (const std::string& length : std::views::reverse(lengths))
    type = std::format("::tandem::Array<{}, ({})>", type, length);
  return type;
}

class ArrayRewriter {
 public:
  ArrayRewriter(Tokens& tokens, const Outline& outline) : tokens_(tokens), outline_(outline) {}

  void run() {
    std::vector<char> open;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_.is(i, {"(", "[", "{"})) open.push_back(at(i)[0]);
      if (tokens_.is(i, {")", "]", "}"}) && !open.empty()) open.pop_back();
      if (!tokens_.is_name(i) || tokens_[i].replacement || tokens_.is(i - 1, {"#", "define", "."}))
        continue;
      const bool known = outline_.is_type(at(i));
      const std::size_t name = known ? skip_lengths(tokens_, i + 1) : i + 1;
      if (name != i + 1 && at(name) == "(") {
        rewrite_constructor(i, name);
      } else if (name != i + 1 && at(name) == "TANDEM_INLINE") {
        tokens_[i].replacement = array_of(std::string(at(i)), take_lengths(i + 1));
      } else if (starts_declaration(i, name)) {
        rewrite_declaration(i, name, !open.empty() && open.back() == '(');
      }
    }
  }

 private:
  [[nodiscard]] std::string_view at(std::size_t i) const { return tokens_.at(i); }

  /// Tells whether the token is a one-word type, as all of the dialect's are, before a name.
  [[nodiscard]] bool starts_declaration(std::size_t type, std::size_t name) const {
    return tokens_.is_name(name) && tokens_.is(name + 1, {"[", "=", ",", ";", ")"}) &&
           !tokens_.is(type - 1, {"::", "unsigned", "signed", "long", "short"}) &&
           !tokens_.is(type, {"const", "auto", "new", "out", "inout"});
  }

  /// Erases the brackets from `i` on, and returns what they hold.
  Lengths take_lengths(std::size_t i) {
    Lengths lengths;
    tokens_.erase(i, skip_lengths(tokens_, i));
    while (at(i) == "[") {
      const std::size_t end = tokens_.skip_to(i + 1, {});
      lengths.push_back(tokens_.spelling(i + 1, end));
      i = end + 1;
    }
    return lengths;
  }

  void rewrite_constructor(std::size_t type, std::size_t open) {
    const bool nested = at(tokens_.skip_to(type + 2, {}) + 1) == "[";
    tokens_.erase(type + 1, open);
    tokens_[type].replacement =
        nested ? "tandem_arrays" : std::format("tandem_array<{}>", at(type));
  }

  /// Returns the number of elements in the list that opens at `open`. Doubles its braces and those
  /// of the lists in it, since each Array holds its elements in a member.
  std::size_t wrap_list(std::size_t open, std::size_t dimensions) {
    std::size_t count = 0;
    std::size_t i = open + 1;
    for (; !tokens_.is(i, {"}", ")", "]", "\n", ""}); ++count) {
      if (at(i) == "{" && dimensions > 1) wrap_list(i, dimensions - 1);
      i = tokens_.skip_to(i, {","});
      if (at(i) == ",") ++i;
    }
    if (at(open) == "{") tokens_[open].replacement = "{{";
    if (at(i) == "}") tokens_[i].replacement = "}}";
    return count;
  }

  /// Returns the type of the variable `name`, and erases its lengths.
  std::string type_of(std::size_t name, const std::string& element, const Lengths& inner,
                      bool can_deduce) {
    Lengths lengths = take_lengths(name + 1);
    lengths.insert(lengths.end(), inner.begin(), inner.end());
    const std::size_t after = skip_lengths(tokens_, name + 1);
    if (lengths.empty() || at(after) != "=") return array_of(element, lengths);
    const bool listed = at(after + 1) == "{";
    if (!listed && can_deduce && std::ranges::count(lengths, "") != 0) return "auto";
    const std::size_t open = listed ? after + 1 : skip_lengths(tokens_, after + 2);
    const std::size_t count = tokens_.is(open, {"{", "("}) ? wrap_list(open, lengths.size()) : 0;
    if (lengths.front().empty()) lengths.front() = std::to_string(count);
    return array_of(element, lengths);
  }

  /// After a word that is not known as a type, this may be a statement that follows a macro.
  [[nodiscard]] bool is_plain(std::size_t name, bool in_parentheses) const {
    const std::size_t after = skip_lengths(tokens_, name + 1);
    const std::size_t end = tokens_.skip_to(name, {",", ";"});
    const bool listed = at(after) == "=" && at(after + 1) == "{";
    return (after == name + 1 || after == end || listed) &&
           (in_parentheses || tokens_.is(end, {",", ";", "\n"}));
  }

  /// A list of names becomes a declaration for each, since their types now differ.
  void rewrite_declaration(std::size_t type, std::size_t first, bool in_parentheses) {
    const std::vector names = in_parentheses ? std::vector{first} : declared_names(tokens_, first);
    if (at(type - 1) == "shared") return rewrite_shared(type, names);
    const auto is_array = [&](std::size_t name) { return at(name + 1) == "["; };
    const auto plain = [&](std::size_t name) { return is_plain(name, in_parentheses); };
    if (first == type + 1 && std::ranges::none_of(names, is_array)) return;
    if (!outline_.is_type(at(type)) && !std::ranges::all_of(names, plain)) return;
    // This is a pointer in CUDA, and no GLSL.
    if (at(first + 2) == "]" && at(skip_lengths(tokens_, first + 1)) != "=") return;

    std::string qualifiers;
    for (std::size_t i = type - 1; tokens_.is(i, {"const", "CONSTANT", "static", "constexpr"}); --i)
      qualifiers.insert(0, std::string(at(i)) + ' ');
    const bool can_deduce = !tokens_.is_global(type) || at(type - 1) == "CONSTANT";
    const Lengths inner = take_lengths(type + 1);
    for (const std::size_t name : names) {
      const std::string whole = type_of(name, std::string(at(type)), inner, can_deduce);
      tokens_[name == first ? type : name - 1].replacement =
          name == first ? whole : std::format("; {}{} ", qualifiers, whole);
    }
  }

  void rewrite_shared(std::size_t type, const std::vector<std::size_t>& names) {
    const Lengths inner = take_lengths(type + 1);
    std::string text;
    for (const std::size_t name : names) {
      Lengths lengths = take_lengths(name + 1);
      lengths.insert(lengths.end(), inner.begin(), inner.end());
      const std::string element =
          array_of(std::string(at(type)), std::span(lengths).subspan(lengths.empty() ? 0 : 1));
      text += std::format("using tandem_element_{} = {}; ", name, element);
      text += lengths.empty()
                  ? std::format("TANDEM_SHARED_VALUE(tandem_element_{}, {}); ", name, at(name))
                  : std::format("SHARED(tandem_element_{}, {}, {}); ", name, at(name), lengths[0]);
    }
    tokens_.erase(type - 1, tokens_.skip_to(type, {";"}) + 1);
    tokens_[type].replacement = text;
  }

  Tokens& tokens_;
  const Outline& outline_;
};

}  // namespace

void wrap_arrays(Tokens& tokens, Context& context) { ArrayRewriter(tokens, context.all).run(); }

}  // namespace app::translate
