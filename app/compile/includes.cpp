#include "compile/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compile/directives.hpp"
#include "compile/native/headers.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace app {
namespace {

constexpr std::size_t deepest_nesting = 1000;
constexpr std::size_t most_bytes = std::size_t{16} << 20;

/// Returns the text as a string literal for a directive. GLSL has no escapes.
std::string literal(std::string text) {
  std::ranges::replace_if(
      text, [](char each) { return each == '"' || each == '\\' || each == '\n'; }, '_');
  return '"' + text + '"';
}

/// The branch of an #if that the expansion is in.
struct Branch {
  /// No compiler reaches it, as under `#if 0`.
  bool dead = false;
  /// An earlier or the current branch is always taken, as under `#if 1`.
  bool decided = false;
  /// The include guards that are certain to be defined from here to the branch's end.
  std::set<std::string> guards;

  void enter(const SourceLine& line) {
    const bool has_expression = line.directive == "if" || line.directive == "elif";
    dead = decided || (has_expression && line.argument == "0");
    decided |= has_expression && line.argument == "1";
    guards.clear();
  }
};

class Expander {
 public:
  Expander(const Sources& sources, std::string_view body, const SourceLoader& load)
      : sources_(sources), body_(body), load_(load) {}

  std::string expand(std::string_view path) && {
    append_file(existing(std::string(path)));
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::string existing(std::string path) const {
    if (sources_.contains(path) || embedded_files().contains(path)) return path;
    throw InputError(std::format("there is no source file '{}'", path));
  }

  /// Returns the path of the file that the current one includes as `name`, or empty for a header
  /// of the toolkit, which the compiler finds.
  [[nodiscard]] std::string resolve(const std::string& name) const {
    if (!sources_.contains(open_files_.back())) return existing(name);
    std::string beside =
        (std::filesystem::path(open_files_.back()).parent_path() / name).lexically_normal();
    const bool in_toolkit = !embedded_files().contains(name) && native::is_available_header(name);
    if (load_) load_(beside, in_toolkit || embedded_files().contains(name));
    if (in_toolkit && !sources_.contains(beside)) return {};
    return existing(sources_.contains(beside) || !embedded_files().contains(name) ? beside : name);
  }

  const ScannedSource& scanned(const std::string& path) {
    if (const auto known = scanned_.find(path); known != scanned_.end()) return known->second;
    const auto own = sources_.find(path);
    const std::string_view text =
        own != sources_.end() ? std::string_view(own->second) : embedded_files().at(path);
    return scanned_[path] = scan_source(path, text);
  }

  /// Returns the macro that stands in for `#pragma once`, which glslang lacks, or empty. Built-in
  /// files act as if they had that line when a user's file includes them.
  std::string once_macro(const std::string& path) {
    const auto is_users = [&](const std::string& each) { return sources_.contains(each); };
    const bool once = scanned(path).has_pragma_once ||
                      (!is_users(path) && std::ranges::any_of(open_files_, is_users));
    return once ? std::format("TANDEM_ONCE_{:x}", std::hash<std::string>{}(path)) : "";
  }

  /// Returns the file's own include guard, unless something else defines or undefines that macro
  /// too.
  std::string reliable_guard(const std::string& path) {
    const std::string& guard = scanned(path).guard;
    return !guard.empty() && macro_owners_.try_emplace(guard, path).first->second == path ? guard
                                                                                          : "";
  }

  /// Leaving out what a guard would hide keeps the text from doubling at each level of headers.
  bool is_already_included(const std::string& path) {
    const std::string once = once_macro(path);
    const std::string guard = once.empty() ? reliable_guard(path) : once;
    return !guard.empty() && std::ranges::any_of(branches_, [&](const Branch& branch) {
      return branch.guards.contains(guard);
    });
  }

  void mark_line(int number) {
    text_ += std::format("#line {} {}\n", number, literal(open_files_.back()));
  }

  [[noreturn]] void refuse(const SourceLine& line, std::string_view why) const {
    throw InputError(std::format("{}:{}: {}", open_files_.back(), line.number, why));
  }

  /// Returns the file that must be expanded in place of the line, if any.
  std::optional<std::string> file_included_by(const SourceLine& line) {
    if (std::ranges::any_of(branches_, &Branch::dead)) return std::nullopt;
    try {
      const std::size_t end = line.argument.find('"', 1);
      if (line.argument.starts_with('"') && end == std::string::npos)
        throw InputError("the file's name has no closing quote");
      std::string path = line.argument.starts_with('"') ? resolve(line.argument.substr(1, end - 1))
                                                        : existing(std::string(body_));
      if (path.empty()) (text_ += line.text) += '\n';
      if (path.empty() || is_already_included(path)) return std::nullopt;
      if (std::ranges::count(open_files_, path) != 0)
        throw InputError(std::format("'{}' includes itself", path));
      return path;
    } catch (const InputError& error) {
      if (branches_.size() == 1) refuse(line, error.what());
      text_ += std::format("#error {}\n", literal(error.what()));
      return std::nullopt;
    }
  }

  void append_include(const SourceLine& line) {
    const std::optional<std::string> path = file_included_by(line);
    if (path && open_files_.size() >= deepest_nesting)
      refuse(line, std::format("includes are nested past the limit of {}", deepest_nesting));
    if (path) append_file(*path);
    if (text_.size() > most_bytes) {
      refuse(line, std::format("the kernel with its includes is past the limit of {}; give files "
                               "that are included more than once a '#pragma once'",
                               format_bytes(most_bytes)));
    }
  }

  void follow_condition(const SourceLine& line) {
    if (line.opens_condition()) branches_.emplace_back();
    if (line.opens_condition() || line.is_alternative()) branches_.back().enter(line);
    if (line.closes_condition()) branches_.pop_back();
  }

  void append_lines(const ScannedSource& source, const std::string& guard) {
    const bool built_in = !sources_.contains(open_files_.back());
    int depth = 0;
    bool included_under_condition = false;
    mark_line(1);
    for (const SourceLine& line : source.lines) {
      if (line.directive == "include" &&
          (line.argument.starts_with('"') || (built_in && line.argument == "TANDEM_BODY"))) {
        const bool is_body = !line.argument.starts_with('"');
        if (is_body) text_ += body_start;
        append_include(line);
        if (is_body) text_ += body_end;
        included_under_condition |= depth > 0;
        mark_line(line.next_number);
        continue;
      }
      // The version comes first in the generated source, and may not be given twice.
      if (line.directive == "version" || (line.directive == "pragma" && line.argument == "once")) {
        text_.append(static_cast<std::size_t>(line.next_number - line.number), '\n');
        continue;
      }
      (text_ += line.text) += '\n';
      if (line.directive == "undef" || (line.directive == "define" && line.macro() != guard))
        macro_owners_[line.macro()].clear();

      // The guard is not counted as a condition: its contents are compiled either now or earlier.
      if (line.opens_condition()) ++depth;
      if (guard.empty() || depth > 1) follow_condition(line);
      if (line.closes_condition()) --depth;
      // A compiler ignores the #line directives in a branch that it skips.
      if (included_under_condition && (line.is_alternative() || line.closes_condition()))
        mark_line(line.next_number);
    }
    text_ += '\n';  // This ends a last line that has a backslash.
  }

  void append_file(const std::string& path) {
    const std::string once = once_macro(path);
    const std::string guard = reliable_guard(path);
    branches_.back().guards.insert({once, guard});
    open_files_.push_back(path);
    if (!once.empty()) text_ += std::format("#ifndef {0}\n#define {0}\n", once);
    append_lines(scanned(path), guard);
    if (!once.empty()) text_ += "#endif\n";
    open_files_.pop_back();
  }

  const Sources& sources_;
  std::string_view body_;
  const SourceLoader& load_;
  std::string text_;
  std::map<std::string, ScannedSource> scanned_;
  /// For each macro, the file that it guards, or empty once any other line has changed it.
  std::map<std::string, std::string> macro_owners_;
  std::vector<std::string> open_files_;
  /// The first stands for the text outside all conditions.
  std::vector<Branch> branches_{1};
};

}  // namespace

std::string expand_includes(const Sources& sources, std::string_view path, std::string_view body,
                            const SourceLoader& load) {
  return Expander(sources, body, load).expand(path);
}

}  // namespace app
