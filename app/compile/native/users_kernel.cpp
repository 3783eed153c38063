#include "compile/native/users_kernel.hpp"

#include <algorithm>
#include <filesystem>

#include "compile/compilers.hpp"
#include "compile/includes.hpp"
#include "compile/native/headers.hpp"
#include "compile/native/host_code.hpp"
#include "compile/native/prelude.hpp"
#include "compile/native/ptx.hpp"
#include "compile/native/signature.hpp"
#include "compile/native/source_text.hpp"
#include "support/text.hpp"

namespace app::native {
namespace {

/// Replaces the calls that need a CUDA context. The arguments of printf are still evaluated.
constexpr std::string_view without_host_calls = R"(
template <class... Values> int tandem_printf(Values...) { return 0; }
#define printf tandem_printf
#undef assert
#define assert(...) void(0)
)";

bool is_host_call(std::string_view symbol) {
  return symbol == "vprintf" || symbol == "__assertfail";
}

bool has_host_calls(const PtxSymbols& symbols) {
  return std::ranges::any_of(symbols, [](const auto& each) { return is_host_call(each.first); });
}

/// The compiler's own strings and tables have such names.
bool is_generated(std::string_view symbol) {
  return symbol.find('$') != std::string_view::npos || symbol.starts_with("__");
}

/// Returns the most registers that each thread may have for the block to fit on one SM.
unsigned registers_for(Size3 block) {
  constexpr unsigned registers = 65536;
  return registers / (divide_up(static_cast<unsigned>(block.volume()), 128) * 128) / 8 * 8;
}

bool has_initializer(const Tokens& code, const std::string& name) {
  for (auto at = code.begin(); (at = std::find(at, code.end(), "__constant__")) != code.end();) {
    const auto end = std::find(at, code.end(), ";");
    at = std::find(at, end, name);
    const auto next = std::find_if(
        at, end, [](const Token& each) { return each == "," || each == "=" || each == "{"; });
    if (next != end && *next != ",") return true;
    at = end;
  }
  return false;
}

/// Namespaces may be left out of `name`, and a template's arguments must be.
bool is_called(const std::string& symbol, const std::string& name) {
  const std::string full = "::" + source_name(symbol);
  return full.substr(0, full.find('<')).ends_with("::" + name);
}

/// Returns the names in the declarations that are plainly those of kernels.
std::vector<std::string> kernels_named_in(const Tokens& code) {
  std::vector<std::string> names;
  for (auto at = code.begin(); (at = std::find(at, code.end(), "__global__")) != code.end();) {
    at = std::adjacent_find(at, code.end(), [](const Token& name, const Token& next) {
      return next == "(" && name.is_word() && !name.text.starts_with("__");
    });
    if (at == code.end()) break;
    if (std::ranges::count(names, at->text) == 0) names.emplace_back(at->text);
    ++at;
  }
  return names;
}

class Compilation {
 public:
  /// Passes that share a file make the same request, so that they share a module and its variables.
  Compilation(const Plan& plan, const Kernel& kernel, const CudaTarget& target)
      : plan_(plan), kernel_(kernel) {
    request_ = {.label = kernel.pass.label,
                .file = std::filesystem::path(kernel.native_cuda).filename(),
                .architecture = target.architecture,
                .math = target.math};
    std::vector<std::string>& instances = request_.instances;
    for (const Kernel& other : plan.kernels) {
      if (other.native_cuda != kernel.native_cuda) continue;
      if (other.entry.find('<') != std::string::npos &&
          std::ranges::count(instances, other.entry) == 0)
        instances.push_back(other.entry);
      registers_ = std::min(registers_, registers_for(other.block));
    }
    code_ = without_host_code(expand_includes(plan.sources, kernel.native_cuda, {}),
                              join(instances, " "));
    request_.source = cuda_prelude(plan, kernel, code_.text) + code_.text;
  }

  CudaKernel run(bool in_context) {
    CudaProgram program = compile(request_);
    const PtxSymbols symbols = read_ptx(program.ptx);
    CudaKernel result{.symbol = choose(program, symbols)};
    PtxSymbols used = reachable_from(symbols, result.symbol);
    match(used, result);
    result.prints = has_host_calls(used);
    if (!in_context && (has_host_calls(symbols) || registers_ < most_registers)) {
      if (has_host_calls(symbols)) request_.source.insert(0, without_host_calls);
      if (registers_ < most_registers) request_.max_registers = registers_;
      program = compile(request_);
      used = reachable_from(read_ptx(program.ptx), result.symbol);
      if (has_host_calls(used)) result.context_use = "calls vprintf or __assertfail directly";
    }
    result.module = std::move(program.module);
    note_needs(used, result);
    return result;
  }

 private:
  static constexpr unsigned most_registers = 255;

  [[nodiscard]] CudaProgram compile(const CudaRequest& request) const {
    try {
      return compile_cuda_program(request);
    } catch (const CompileError& error) {
      std::string log = error.what();
      log.erase(0, log.find('\n') + 1);
      if (log.find("cannot open source file") != std::string::npos) {
        log += std::format(
            "\nThe CUDA toolkit's headers are taken from {}",
            join(toolkit_folders(), ", ", [](const auto& each) { return each.string(); }));
      }
      if (!code_.skipped_headers.empty()) {
        log += "\nThese headers are missing or only for the host, so they were left out: " +
               join(code_.skipped_headers, ", ");
      }
      throw CompileError(request.label, log);
    }
  }

  [[nodiscard]] std::string choose(const CudaProgram& program, const PtxSymbols& symbols) const {
    const auto instance = std::ranges::find(request_.instances, kernel_.entry);
    if (instance != request_.instances.end())
      return program.instances.at(static_cast<std::size_t>(instance - request_.instances.begin()));
    const std::string& wanted = kernel_.entry.empty() ? kernel_.pass.label : kernel_.entry;
    std::vector<std::string> all;
    std::vector<std::string> named;
    for (const auto& [symbol, declared] : symbols) {
      if (declared.kind != PtxSymbol::Kind::kernel || source_name(symbol).starts_with("cub::"))
        continue;
      all.push_back(symbol);
      if (is_called(symbol, wanted)) named.push_back(symbol);
    }
    if (named.size() > 1) {
      std::vector<std::string> exact = named;
      std::erase_if(exact, [&](const std::string& each) { return source_name(each) != wanted; });
      if (exact.size() == 1) return exact[0];
      throw Mismatch(std::format("several kernels are called '{}': {}; name one with 'entry'",
                                 wanted, join(named, ", ", source_name)));
    }
    if (named.size() == 1) return named[0];
    // A template that has no instance leaves no symbol.
    std::vector<std::string> templates = kernels_named_in(SourceText(code_.text).code);
    std::erase_if(templates, [&](const std::string& name) {
      return std::ranges::any_of(all,
                                 [&](const std::string& each) { return is_called(each, name); });
    });
    const bool is_template = std::ranges::count(templates, wanted) != 0;
    if (all.size() == 1 && kernel_.entry.empty() && !is_template) return all[0];
    if (is_template || (all.empty() && !templates.empty())) {
      throw Mismatch(std::format(
          "its kernel '{0}' is a template; give its arguments, as in entry = \"{0}<float, 4>\"",
          is_template ? wanted : templates.front()));
    }
    if (all.empty()) throw Mismatch("it has no __global__ function");
    std::ranges::transform(all, all.begin(), source_name);
    for (const std::string& name : templates) all.push_back(name + "<...>");
    std::ranges::sort(all);
    throw Mismatch(std::format("it has no kernel called '{}'; set 'entry' to one of {}", wanted,
                               join(all, ", ")));
  }

  void match(const PtxSymbols& used, CudaKernel& result) const {
    CudaRequest for_debugging = request_;
    for_debugging.debug = true;
    const DebugInfo info(compile(for_debugging).ptx);
    const PtxSymbol& entry = used.at(result.symbol);
    std::vector<Variable> parameters = info.parameters(result.symbol);
    if (parameters.size() != entry.parameter_offsets.size())
      throw Mismatch("the compiler does not describe all of its parameters; give each one a name");
    for (std::size_t i = 0; i < parameters.size(); ++i)
      parameters[i].offset = entry.parameter_offsets[i];
    Matcher matcher(plan_, kernel_);
    result.arguments = {matcher.match_parameters(parameters), entry.parameter_bytes};
    result.parameter_offsets = entry.parameter_offsets;
    for (const auto& [symbol, declared] : used) {
      if (declared.kind == PtxSymbol::Kind::global && !is_generated(symbol) &&
          !info.variable(symbol).type.is_const)
        result.variables.push_back(symbol);
      if (declared.kind != PtxSymbol::Kind::constant || declared.initialized) continue;
      const Variable variable = info.variable(symbol);
      if (!variable.name.empty() && !has_initializer(SourceText(code_.text).code, variable.name))
        result.constants.push_back(matcher.match_constant(symbol, variable));
    }
    matcher.require_binds_used();
    if (entry.max_threads != 0 && kernel_.block.volume() > entry.max_threads) {
      throw Mismatch(std::format("its __launch_bounds__ allow {} threads, but the block has {}",
                                 entry.max_threads, kernel_.block.volume()));
    }
  }

  void note_needs(const PtxSymbols& used, CudaKernel& result) const {
    using enum PtxSymbol::Kind;
    for (const auto& [symbol, declared] : used) {
      if (declared.kind == shared && declared.external && kernel_.shared_bytes == 0) {
        throw Mismatch(
            std::format("it has the extern __shared__ array '{}', so the pass needs 'shared_bytes'",
                        source_name(symbol)));
      }
      result.static_shared_bytes += declared.shared_bytes;
      // Cooperative groups find their grid's barrier through this register.
      result.cooperative |=
          declared.words.contains("%envreg1") || declared.words.contains("%envreg2");
      if (declared.kind == function && declared.external && !is_host_call(symbol))
        result.context_use = std::format("calls {}", symbol);
      // Nothing documents that a module's variables work when Vulkan loads it.
      if ((declared.kind == global || declared.kind == constant) && !is_generated(symbol)) {
        result.context_use = std::format("uses the {} variable '{}'",
                                         declared.kind == global ? "__device__" : "__constant__",
                                         source_name(symbol));
      }
      if (declared.words.contains(".explicitcluster")) result.context_use = "uses clusters";
    }
    if (result.cooperative) result.context_use = "synchronizes its whole grid";
  }

  const Plan& plan_;
  const Kernel& kernel_;
  DeviceCode code_;
  CudaRequest request_;
  unsigned registers_ = most_registers;
};

}  // namespace

CudaKernel compile_users_kernel(const Plan& plan, const Kernel& kernel, const CudaTarget& target) {
  try {
    return Compilation(plan, kernel, target).run(target.in_context);
  } catch (const Mismatch& mismatch) {
    throw PassMismatch(kernel.native_cuda, kernel, mismatch.what());
  }
}

}  // namespace app::native
