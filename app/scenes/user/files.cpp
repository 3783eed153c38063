#include "scenes/user/files.hpp"

#include "compile/includes.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

namespace fs = std::filesystem;

std::string read_text(const fs::path& path) {
  constexpr std::size_t largest = std::size_t{1} << 20;
  std::error_code ignored;
  if (fs::exists(path, ignored) && !(fs::is_regular_file(path) && fs::file_size(path) <= largest)) {
    throw InputError(std::format("cannot read '{}': expected a text file of at most {}",
                                 path.string(), format_bytes(largest)));
  }
  std::string text = read_file(path);
  if (text.find('\0') != std::string::npos)
    throw InputError(std::format("'{}' is UTF-16 or binary; save it as UTF-8", path.string()));
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::string with_unix_line_ends(std::string_view text) {
  std::string result;
  for (char previous = 0; const char each : text) {
    if (each != '\n' || previous != '\r') result += each == '\r' ? '\n' : each;
    previous = each;
  }
  return result;
}

std::string version_of(const fs::path& path) {
  std::error_code missing;
  return std::format("{} {}", fs::file_size(path, missing),
                     fs::last_write_time(path, missing).time_since_epoch().count());
}

}  // namespace

const std::string& Files::read(const fs::path& path) {
  std::optional<std::string>& text = contents_[path];
  return text ? *text : text.emplace(read_text(path));
}

std::string Files::read_source(const fs::path& path, Sources& sources) {
  const auto load = [&](const std::string& key, bool has_built_in) {
    if (key.find('\n') != std::string::npos)
      throw InputError(std::format("the path '{}' holds a line break", key));
    std::error_code ignored;
    if (sources.contains(key) || (has_built_in && !fs::exists(key, ignored))) return;
    sources.emplace(key, with_unix_line_ends(read(key)));
  };
  std::string key = path.lexically_normal().string();
  if (sources.contains(key)) return key;
  load(key, false);
  // Expanding the file loads all that it includes, and finds the mistakes in its directives.
  expand_includes(sources, key, {}, load);
  return key;
}

const std::string& Files::follow(const fs::path& path) {
  return versions_.try_emplace(path, version_of(path)).first->second;
}

Files Files::reread() const {
  Files now;
  for (const auto& [path, version] : versions_) now.follow(path);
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
