#include "compile/includes.hpp"

#include <algorithm>
#include <ranges>

#include "support/embedded.hpp"
#include "support/text.hpp"

namespace app {
namespace {

std::string_view text_of(std::string_view path, const Sources& sources) {
  if (const auto own = sources.find(path); own != sources.end()) return own->second;
  const auto file = embedded_files().find(path);
  if (file == embedded_files().end())
    throw InputError(std::format("there is no source file '{}'", path));
  return file->second;
}

}  // namespace

std::string expand_includes(const Sources& sources, std::string_view path, std::string_view body) {
  std::string name(path);
  std::ranges::replace_if(name, [](char each) { return each == '"' || each == '\\'; }, '_');
  std::string source;
  const auto mark_line = [&](int number) {
    source += std::format("#line {} \"{}\"\n", number, name);
  };
  mark_line(1);
  int number = 0;
  for (const auto characters : std::views::split(text_of(path, sources), '\n')) {
    const std::string_view line(characters.begin(), characters.end());
    ++number;
    constexpr std::string_view include = "#include \"";
    if (line == "#include TANDEM_BODY") {
      source += expand_includes(sources, body);
    } else if (line.starts_with(include)) {
      source += expand_includes(
          sources, line.substr(include.size(), line.rfind('"') - include.size()), body);
    } else {
      (source += line) += '\n';
      continue;
    }
    mark_line(number + 1);
  }
  return source;
}

}  // namespace app
