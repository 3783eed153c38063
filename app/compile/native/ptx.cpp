#include "compile/native/ptx.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <optional>
#include <ranges>

namespace app::native {
namespace {

using Words = std::vector<std::string_view>;

bool has(const Words& words, std::string_view word) { return std::ranges::count(words, word) != 0; }
bool is_number(std::string_view word) { return word[0] >= '0' && word[0] <= '9'; }

std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

struct Storage {
  std::size_t size = 0;
  std::size_t alignment = 1;
};

/// Reads a declaration such as `.param .u32 n` or `.shared .align 4 .b8 tile[64]`.
Storage storage_of(const Words& words) {
  const auto type = std::ranges::find_if(
      words, [](std::string_view word) { return word.size() > 2 && is_number(word.substr(2)); });
  const std::size_t scalar = type == words.end() ? 1 : number_in(type->substr(2)) / 8;
  if (!is_number(words.back())) return {scalar, scalar};
  const auto align = std::ranges::find(words, ".align");
  return {scalar * number_in(words.back()), align == words.end() ? scalar : number_in(align[1])};
}

std::optional<PtxSymbol::Kind> declared_kind(std::string_view line, const Words& words) {
  using enum PtxSymbol::Kind;
  if (!line.starts_with('.')) return std::nullopt;
  if (has(words, ".entry")) return kernel;
  if (has(words, ".func")) return function;
  if (has(words, ".global")) return global;
  if (has(words, ".const")) return constant;
  return has(words, ".shared") ? std::optional(shared) : std::nullopt;
}

void read_line(const Words& words, bool first, PtxSymbol& symbol) {
  symbol.words.insert(words.begin(), words.end());
  if (has(words, ".shared") && !symbol.external)
    symbol.shared_bytes += round_up(storage_of(words).size, 16);
  if (symbol.kind != PtxSymbol::Kind::kernel || first) return;
  if (words[0] == ".param" && words.size() > 2 &&
      std::ranges::any_of(words, [](auto word) { return word.find("_param_") != word.npos; })) {
    const Storage parameter = storage_of(words);
    symbol.parameter_offsets.push_back(round_up(symbol.parameter_bytes, parameter.alignment));
    symbol.parameter_bytes = symbol.parameter_offsets.back() + parameter.size;
  }
  if (words[0] == ".maxntid") {
    symbol.max_threads = 1;
    for (const auto side : words | std::views::drop(1)) symbol.max_threads *= number_in(side);
  }
}

}  // namespace

Words words_of(std::string_view line) {
  line = line.substr(0, line.find("//"));
  const auto in_word = [](unsigned char each) {
    return std::isalnum(each) != 0 || each == '_' || each == '$' || each == '%' || each == '.';
  };
  Words words;
  for (auto end = line.begin(); end != line.end();) {
    const auto start = std::find_if(end, line.end(), in_word);
    end = std::find_if_not(start, line.end(), in_word);
    if (start != end) words.emplace_back(start, end);
  }
  return words;
}

std::size_t number_in(std::string_view word) {
  std::size_t number = 0;
  return std::from_chars(word.begin(), word.end(), number).ec == std::errc{} ? number : 0;
}

PtxSymbols read_ptx(std::string_view ptx) {
  PtxSymbols symbols;
  PtxSymbol* current = nullptr;
  for (const auto part : std::views::split(ptx, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const Words words = words_of(line);
    if (words.empty()) continue;
    if (words[0] == ".file" || words[0] == ".section") break;
    const auto kind = declared_kind(line, words);
    const auto name = std::ranges::find_if(words, [](std::string_view word) {
      return word[0] != '.' && !is_number(word) && word != "func_retval0";
    });
    if (kind && name != words.end()) {
      // A definition replaces the prototype that came before it.
      current = &(symbols[std::string(*name)] = {*kind, words[0] == ".extern",
                                                 line.find('=') != std::string_view::npos});
    }
    if (current != nullptr) read_line(words, kind.has_value(), *current);
  }
  return symbols;
}

PtxSymbols reachable_from(const PtxSymbols& module, const std::string& kernel) {
  PtxSymbols reached;
  for (std::vector pending{kernel}; !pending.empty();) {
    const auto found = module.find(pending.back());
    pending.pop_back();
    if (found == module.end() || !reached.insert(*found).second) continue;
    pending.insert(pending.end(), found->second.words.begin(), found->second.words.end());
  }
  return reached;
}

std::string source_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : symbol;
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(unnamed)) != std::string::npos;)
    name.erase(at, unnamed.size());
  if (name.starts_with("void ")) name.erase(0, 5);
  for (int depth = 0; name.ends_with(')') || (depth != 0 && !name.empty());) {
    depth += name.back() == ')' ? 1 : name.back() == '(' ? -1 : 0;
    name.pop_back();
  }
  return name;
}

}  // namespace app::native
