#include "scenes/user/explain.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <sstream>

#include "compile/includes.hpp"
#include "compile/translate/outline.hpp"
#include "scenes/user/description.hpp"
#include "support/suggestion.hpp"

namespace app::folder {
namespace {

using translate::Tokens;
using Lines = std::vector<std::string>;

/// A line that is longer than this is not shown.
constexpr std::size_t longest_line = 1000;

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// Returns what lies between the first `open` and the next `close`, or empty.
std::string between(const std::string& text, std::string_view open, std::string_view close) {
  const std::size_t first = text.find(open);
  if (first == std::string::npos) return {};
  const std::size_t start = first + open.size();
  return text.substr(start, text.find(close, start) - start);
}

/// One error. Each compiler gives only some of this.
struct Diagnostic {
  std::string heading;
  Lines details;
  /// The line as the user wrote it.
  std::optional<std::string> written;
  /// The line as NVRTC saw it, and the place of its caret there.
  std::string compiled;
  std::size_t caret = 0;
  /// The name or token that the message quotes.
  std::string word;
};

std::size_t offset_of(const Tokens& tokens, std::size_t i, const std::string& line) {
  return static_cast<std::size_t>(tokens.at(i).data() - line.data());
}

/// Returns the token of the written line that became the one under NVRTC's caret, or else the next
/// one that was kept. It follows the longest sequence of tokens that both lines have.
std::size_t token_under_caret(const Diagnostic& error, const Tokens& written) {
  const Tokens compiled(error.compiled);
  const auto same = [&](std::size_t i, std::size_t j) {
    return written.at(i) == compiled.at(j) || std::string(written.at(i)) + 'f' == compiled.at(j);
  };
  std::vector common(written.size() + 1, std::vector<int>(compiled.size() + 1));
  for (std::size_t i = written.size(); i-- > 0;) {
    for (std::size_t j = compiled.size(); j-- > 0;) {
      common[i][j] =
          same(i, j) ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::size_t i = 0;
  for (std::size_t j = 0; i < written.size() && j < compiled.size();) {
    if (same(i, j)) {
      if (offset_of(compiled, j++, error.compiled) >= error.caret) break;
      ++i;
    } else if (common[i + 1][j] >= common[i][j + 1]) {
      ++i;
    } else {
      ++j;
    }
  }
  return i;
}

/// Returns the position of the token that the error is about, or one past the last.
std::size_t faulty_token(const Diagnostic& error, const Tokens& written) {
  if (!error.compiled.empty()) return token_under_caret(error, written);
  // Glslang gives no column. A name is wrong where it first appears, but an operator may be any.
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < written.size(); ++i) {
    const bool is_member = written.at(i - 1) == ".";
    const bool unknown = error.heading.find("undeclared") != std::string::npos;
    if (written.at(i) == error.word && !(unknown && is_member)) found.push_back(i);
    if (unknown && !found.empty()) break;
  }
  return found.size() == 1 ? found.front() : written.size();
}

/// Returns a blank for each character, since a tab or a letter of several bytes would move the
/// caret. Tabs become blanks in the line too.
std::string indentation_for(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  std::string blanks(static_cast<std::size_t>(std::ranges::count_if(text, starts_character)), ' ');
  return blanks;
}

class Explainer {
 public:
  Explainer(const Plan& plan, const Kernel& kernel,
            const std::map<std::string, std::string>& declarations)
      : plan_(plan), kernel_(kernel), declarations_(declarations) {}

  /// NVRTC writes `FILE(LINE): error: TEXT`, and glslang `FILE:LINE: error: 'TOKEN' : TEXT`.
  std::string explain(const Lines& lines) {
    for (std::size_t i = 0; i < lines.size();) {
      Diagnostic error{lines[i++]};
      while (i < lines.size() && lines[i].starts_with(' ')) error.details.push_back(lines[i++]);
      const auto has = [&](std::string_view text) {
        return error.heading.find(text) != std::string::npos;
      };
      const bool is_noise = has("): note") || has("): warning") || has("Remark: ");
      if (is_noise || error.heading.empty() || (i > 1 && lines[i - 2] == error.heading)) continue;
      if (has("): error")) read_nvrtc(error);
      if (has(": error: '") && !has("): error")) read_glslang(error);
      append(error);
    }
    return text_.substr(0, text_.find_last_not_of('\n') + 1);
  }

 private:
  [[nodiscard]] std::optional<std::string> line_of(const std::string& file,
                                                   const std::string& number) const {
    const auto source = plan_.sources.find(file);
    if (source == plan_.sources.end()) return std::nullopt;
    const Lines lines = lines_of(source->second);
    const std::size_t index = std::strtoul(number.c_str(), nullptr, 10) - 1;
    if (index >= lines.size() || lines[index].size() > longest_line) return std::nullopt;
    return lines[index];
  }

  void read_nvrtc(Diagnostic& error) const {
    const std::size_t close = error.heading.find("): error");
    const std::size_t open = error.heading.rfind('(', close);
    Lines& details = error.details;
    error.word = between(error.heading, "identifier \"", "\"");
    error.written = line_of(error.heading.substr(0, open), error.heading.substr(open + 1));
    const auto caret =
        std::ranges::find_if(details, [](auto& line) { return line.ends_with('^'); });
    if (error.written && caret != details.end() && caret != details.begin()) {
      error.compiled = *(caret - 1);
      error.caret = caret->size() - 1;
      details.erase(caret - 1, details.end());
    }
    // An error inside one of the dialect's templates belongs to the line that used it.
    for (std::size_t i = 0; i < details.size() && !error.written; ++i) {
      const std::string place = between(details[i], "\" at line ", "\n");
      const std::string file = between(place, " of ", "\n");
      error.written = line_of(file, place);
      if (!error.written) continue;
      error.heading.replace(0, close, file + '(' + place.substr(0, place.find(' ')));
      details.clear();
    }
  }

  void read_glslang(Diagnostic& error) const {
    const std::string place = error.heading.substr(0, error.heading.find(": error: '"));
    const std::size_t colon = place.rfind(':');
    error.word = between(error.heading, ": error: '", "' :");
    if (error.word.starts_with("tandem_")) error.word.erase(0, error.word.find('_') + 1);
    if (colon != std::string::npos && !error.heading.ends_with("compilation terminated"))
      error.written = line_of(place.substr(0, colon), place.substr(colon + 1));
  }

  void append(const Diagnostic& error) {
    text_ += error.heading + '\n';
    for (const std::string& detail : error.details) text_ += detail + '\n';
    if (!error.written) return;
    std::string line = *error.written;
    std::ranges::replace_if(line, [](char each) { return each == '\t' || each == '\r'; }, ' ');
    line.erase(0, line.find_first_not_of(' '));
    const Tokens tokens(line);
    const std::size_t at = faulty_token(error, tokens);
    text_ += "  " + line + '\n';
    if (at < tokens.size())
      text_ += "  " + indentation_for(line.substr(0, offset_of(tokens, at, line))) + "^\n";
    const std::string word = error.word.empty() ? std::string(tokens.at(at)) : error.word;
    const std::string advice = advice_on(word, error.heading, tokens.at(at + 1) == "(");
    if (!advice.empty() && advised_.insert(advice).second) text_ += "  " + advice + '\n';
  }

  [[nodiscard]] bool is_resource(const std::string& name) const {
    return std::ranges::count(plan_.resources, name, &Resource::name) != 0;
  }

  [[nodiscard]] std::string advice_on(const std::string& word, const std::string& message,
                                      bool is_called) const {
    const Pass& pass = kernel_.pass;
    const bool given = std::ranges::count(pass.bindings, word, &Binding::name) != 0 ||
                       std::ranges::count(pass.arguments, word, &Argument::name) != 0;
    const auto says = [&](std::string_view text) {
      return message.find(text) != std::string::npos;
    };
    if (says("writeonly object") || says("readonly buffer") || says("drop memory qualifier")) {
      return std::format(
          "To both read and write it, list it under 'update' in the pass '{}' in scene.toml.",
          pass.label);
    }
    const bool unknown =
        says("undeclared") || says("is undefined") || says("variable name expected");
    if (given || !(unknown || says("no matching overloaded"))) return {};
    const auto add = [&](const std::string& name, std::string_view list) {
      return std::format("Add \"{}\" to {} of the pass '{}' in scene.toml.", name, list,
                         pass.label);
    };
    for (const Resource& resource : plan_.resources) {
      if (word == next_name(resource.name)) return add(resource.name, "'swap'");
    }
    if (declarations_.contains(word) && !is_called)
      return add(word, is_resource(word) ? "'read', 'write' or 'update'" : "the 'arguments'");
    const std::vector<std::string> known = known_names(is_called, unknown ? word : "");
    const auto match = close_match(word, known);
    return match && std::ranges::count(known, word) == 0 ? std::format("Did you mean '{}'?", *match)
                                                         : "";
  }

  /// Returns the functions or the variables that the kernel can name, without `unknown`.
  [[nodiscard]] std::vector<std::string> known_names(bool functions,
                                                     const std::string& unknown) const {
    const std::string own = expand_includes(plan_.sources, kernel_.body);
    const Tokens tokens(own);
    translate::Outline outline;
    outline.read(tokens);
    translate::Names names = functions ? outline.functions : translate::Names{};
    if (functions) {
      const std::string dialect = expand_includes({}, "kernels/dialect.cuh");
      const Tokens provided(dialect);
      outline.read(provided);
      names.merge(dialect_functions(provided));
    } else {
      for (const auto& [name, place] : declarations_) names.insert(name);
      for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!outline.is_type(tokens.at(i)) || !tokens.is_name(i + 1)) continue;
        for (const std::size_t name : declared_names(tokens, i + 1)) names.emplace(tokens.at(name));
      }
    }
    for (const auto& [name, macro] : outline.macros) names.insert(name);
    names.erase(unknown);
    return {names.begin(), names.end()};
  }

  const Plan& plan_;
  const Kernel& kernel_;
  const std::map<std::string, std::string>& declarations_;
  std::string text_;
  translate::Names advised_;
};

}  // namespace

std::string explain_errors(const std::string& log, const Plan& plan, const Kernel& kernel,
                           const std::map<std::string, std::string>& declarations) {
  return Explainer(plan, kernel, declarations).explain(lines_of(log));
}

}  // namespace app::folder
