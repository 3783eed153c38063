#include "compile/native/host_code.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "compile/native/headers.hpp"
#include "compile/native/source_text.hpp"

namespace app::native {
namespace {

using Span = std::span<const Token>;
using Names = std::set<std::string_view>;

bool starts_with(Span tokens, std::initializer_list<std::string_view> texts) {
  return tokens.size() >= texts.size() &&
         std::ranges::equal(tokens.first(texts.size()), texts, {}, &Token::text);
}

bool contains(Span tokens, std::initializer_list<std::string_view> texts) {
  return !std::ranges::search(tokens, texts, {}, &Token::text).empty();
}

bool contains_any(Span tokens, const Names& names) {
  return std::ranges::any_of(tokens, [&](const Token& each) { return names.contains(each.text); });
}

bool is_one_of(const Token& token, std::string_view characters) {
  return token.text.size() == 1 && characters.find(token.text) != std::string_view::npos;
}

int nesting(const Token& token) {
  return is_one_of(token, "({[") ? 1 : is_one_of(token, ")}]") ? -1 : 0;
}

/// Returns the number of tokens that open a namespace or an extern "C" block, or close one.
std::size_t scope_length(Span tokens) {
  if (tokens[0] == "}") return 1;
  if (starts_with(tokens, {"extern", "\"C\"", "{"})) return 3;
  if (tokens[0] != "namespace" && !starts_with(tokens, {"inline", "namespace"})) return 0;
  const auto end = std::ranges::find_if(tokens, [](Token each) { return is_one_of(each, "{="); });
  return end != tokens.end() && *end == "{" ? static_cast<std::size_t>(end - tokens.begin()) + 1
                                            : 0;
}

class Remover {
 public:
  explicit Remover(const SourceText& source) {
    for (const Span directive : source.directives) {
      if (directive.size() < 3 || directive[1] != "define") continue;
      const std::string_view name = directive[2].text;
      const Span body = directive.subspan(3);
      if (contains_any(body, device_words_)) device_words_.insert(name);
      if (!body.empty() && is_one_of(body.back(), "};")) whole_declarations_.insert(name);
      named_.emplace(name, body);
    }
    for (Span rest = source.code; !rest.empty();) {
      const std::size_t scope = scope_length(rest);
      if (scope == 0) declarations_.push_back(rest.first(declaration_length(rest)));
      rest = rest.subspan(scope != 0 ? scope : declarations_.back().size());
    }
    for (const Span declaration : declarations_) {
      for (const std::string_view name : names_declared_by(declaration)) {
        if (!launches(declaration)) named_.emplace(name, declaration);
      }
    }
  }

  [[nodiscard]] bool has_host_code() const {
    return std::ranges::any_of(declarations_, [&](Span each) {
      return launches(each) || (!is_device_code(each) && std::ranges::any_of(each, [](Token word) {
               return word == "main" || word == "__host__" || word.text.starts_with("cudaMalloc") ||
                      word.text.starts_with("cudaMemcpy") || word == "cudaError_t";
             }));
    });
  }

  /// Returns the declarations that no device code needs.
  std::vector<Span> unneeded(Span also_needed) {
    std::vector<Span> pending{also_needed};
    for (const Span each : declarations_) {
      if (is_device_code(each) || is_needed_without_name(each)) pending.push_back(each);
    }
    std::set<const Token*> kept;
    while (!pending.empty()) {
      const Span next = pending.back();
      pending.pop_back();
      if (!kept.insert(next.data()).second) continue;
      for (std::size_t i = 0; i < next.size(); ++i) {
        if ((i != 0 && next[i - 1] == ".") || !needed_.insert(next[i].text).second) continue;
        for (auto [each, end] = named_.equal_range(next[i].text); each != end; ++each)
          pending.push_back(each->second);
      }
    }
    std::vector<Span> others = declarations_;
    std::erase_if(others, [&](Span each) { return kept.contains(each.data()); });
    return others;
  }

  /// Call this after unneeded().
  [[nodiscard]] bool needs(std::string_view name) const { return needed_.contains(name); }

 private:
  /// A declaration ends with a semicolon, a function's body or a macro that ends with either.
  [[nodiscard]] std::size_t declaration_length(Span tokens) const {
    int depth = 0;
    bool function = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      const bool last = i + 1 == tokens.size();
      depth += nesting(token);
      if (depth != 0) continue;
      if (token == ")" && !last) {
        const Span after = tokens.subspan(i + 1);
        function |= is_one_of(after[0], "{-") || after[0] == "const" || after[0] == "noexcept";
      }
      if (token == ";" || (token == "}" && function && (last || !is_one_of(tokens[i + 1], ";,{"))))
        return i + 1;
      if (whole_declarations_.contains(tokens[0].text) && (last || tokens[i + 1] != "("))
        return i + 1;
    }
    return tokens.size();
  }

  static Names names_declared_by(Span tokens) {
    Names names;
    const bool enumeration =
        contains(tokens.first(std::min<std::size_t>(2, tokens.size())), {"enum"});
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); depth += nesting(tokens[i++])) {
      if (!tokens[i].is_word() || (depth != 0 && !enumeration)) continue;
      const Span after = tokens.subspan(i + 1);
      // A member that is defined outside its class is needed whenever the class is.
      const bool qualifier = starts_with(after, {":", ":"});
      if (qualifier ? after.size() > 3 && after[3] == "(" : is_one_of(after[0], "(;=[,{}:"))
        names.insert(tokens[i].text);
    }
    for (const char* word : {"main", "std", "const", "T"}) names.erase(word);
    return names;
  }

  [[nodiscard]] bool is_device_code(Span tokens) const {
    return contains_any(tokens, device_words_);
  }

  [[nodiscard]] bool launches(Span tokens) const {
    return contains(tokens, {"<", "<", "<"}) && !is_device_code(tokens);
  }

  [[nodiscard]] bool is_needed_without_name(Span tokens) const {
    if (starts_with(tokens, {"using", "namespace"}))
      return !starts_with(tokens.subspan(2), {"std", ":"}) && !contains(tokens, {"thrust"});
    // A specialization is found through its template, which may be in a header.
    if (starts_with(tokens, {"template", "<", ">", "struct"})) return true;
    return whole_declarations_.contains(tokens[0].text) && !launches(tokens);
  }

  /// These words mark device code. Macros that hold one of them are added.
  Names device_words_{"__global__", "__device__", "__constant__", "__shared__", "__managed__"};
  Names whole_declarations_;
  std::vector<Span> declarations_;
  /// The declarations and the bodies of macros, under each name that they declare.
  std::multimap<std::string_view, Span> named_;
  Names needed_;
};

/// Returns the name in `#include <name>` or `#include "name"`, or empty for another directive.
std::string included_by(Span directive) {
  if (directive.size() < 3 || directive[1] != "include") return {};
  const std::string_view name(directive[2].text.begin(), directive.back().text.end());
  return name.size() > 2 && !directive[2].is_word() ? std::string(name.substr(1, name.size() - 2))
                                                    : "";
}

bool is_hosts_standard_header(const std::string& name) {
  constexpr std::string_view names =
      " chrono ctime fstream iomanip iostream map memory random sstream stdexcept string "
      "sys/time.h time.h unistd.h vector ";
  return names.find(' ' + name + ' ') != std::string_view::npos;
}

/// A whole toolkit has these, but only host code can call what they declare.
bool is_host_library_header(const std::string& name) {
  constexpr std::array prefixes{
      "cub/device/", "cublas", "cuda_profiler", "cudaProfiler", "cudnn",    "cufft",
      "cufile",      "cupti",  "curand.h",      "cusolver",     "cusparse", "nccl",
      "npp",         "nvblas", "nvFatbin",      "nvJitLink",    "nvjpeg",   "nvml",
      "nvperf",      "nvPTX",  "nvrtc",         "nvToolsExt",   "nvtx3/"};
  return name.ends_with("_interop.h") ||
         std::ranges::any_of(prefixes, [&](const char* each) { return name.starts_with(each); });
}

}  // namespace

DeviceCode without_host_code(const std::string& source, const std::string& also_needed) {
  DeviceCode result{source};
  const auto blank = [&](Span tokens) {
    for (const auto& [text] : tokens) {
      const auto first = result.text.begin() + (text.data() - source.data());
      std::replace_if(first, first + std::ssize(text), [](char each) { return each != '\n'; }, ' ');
    }
  };
  const SourceText text(source);
  Remover remover(text);
  const bool has_host_code =
      remover.has_host_code() ||
      std::ranges::any_of(text.directives, is_hosts_standard_header, included_by);
  if (has_host_code) std::ranges::for_each(remover.unneeded(SourceText(also_needed).code), blank);
  for (const Span directive : text.directives) {
    const std::string name = included_by(directive);
    if (name.empty()) continue;
    const bool unusable = !is_available_header(name) ||
                          (name.starts_with("thrust/") && !remover.needs("thrust")) ||
                          is_host_library_header(name);
    if (!is_hosts_standard_header(name) && !(has_host_code && unusable)) continue;
    blank(directive);
    result.skipped_headers.push_back(name);
  }
  return result;
}

}  // namespace app::native
