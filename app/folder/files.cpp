#include "folder/files.hpp"

#include <regex>
#include <sstream>

#include "support/embedded.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

namespace fs = std::filesystem;

std::string read_text(const fs::path& path) {
  constexpr std::size_t largest = std::size_t{1} << 20;
  if (fs::exists(path) && !(fs::is_regular_file(path) && fs::file_size(path) <= largest)) {
    throw InputError(std::format("cannot read '{}': expected a text file of at most {}",
                                 path.string(), format_bytes(largest)));
  }
  std::string text = read_file(path);
  if (text.find('\0') != std::string::npos)
    throw InputError(std::format("'{}' is UTF-16 or binary; save it as UTF-8", path.string()));
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

}  // namespace

const std::string& Files::read(const fs::path& path) {
  std::optional<std::string>& text = contents_[path];
  return text ? *text : text.emplace(read_text(path));
}

std::string Files::read_source(const fs::path& path, Sources& sources) {
  std::string key = path.lexically_normal().string();
  if (key.find('\n') != std::string::npos)
    throw InputError(std::format("the path '{}' holds a line break", key));
  // An entry stays empty while its includes are being read.
  if (const auto [known, added] = sources.try_emplace(key); !added) {
    if (known->second.empty()) throw InputError(std::format("'{}' includes itself", key));
    return key;
  }

  static const std::regex include(
      R"re(^[ \t]{0,80}#[ \t]{0,80}include[ \t]{0,80}"([^"]{1,999})")re");
  std::istringstream lines(read(key) + '\n');
  std::string text;
  int number = 0;
  for (std::string line; std::getline(lines, line); (text += line) += '\n') {
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    // The version comes first in the generated source, and may not be given twice.
    if (line.starts_with("#version")) line.clear();
    std::smatch match;
    if (!std::regex_search(line, match, include)) continue;
    const std::string name = match.str(1);
    const fs::path beside = path.parent_path() / name;
    try {
      const bool built_in = embedded_files().contains(name) && !fs::exists(beside);
      line = std::format("#include \"{}\"", built_in ? name : read_source(beside, sources));
    } catch (const InputError& error) {
      throw InputError(std::format("{}:{}: {}", key, number, error.what()));
    }
  }
  sources[key] = std::move(text);
  return key;
}

Files Files::reread() const {
  Files now;
  for (const auto& [path, text] : contents_) {
    try {
      now.contents_[path] = read_text(path);
    } catch (const std::runtime_error&) {
      now.contents_[path] = std::nullopt;
    }
  }
  return now;
}

}  // namespace app::folder
