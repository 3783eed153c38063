#include "tools/doctor/probe_runner.hpp"

#include "backends/registry.hpp"
#include "devices/manifests.hpp"
#include "support/text.hpp"
#include "tools/doctor/json.hpp"

namespace app::doctor {

using namespace tandem::diagnosis;

namespace {

std::vector<Ability> needs_of(const BackendInfo& backend_info) {
  const bool gl = backend_info.draws == app::Api::gl;
  std::vector needs{gl ? Ability::gl : Ability::vulkan};
  if (!backend_info.cuda) return needs;
  needs.push_back(Ability::cuda);
  if (!backend_info.copies) needs.push_back(gl ? Ability::gl_sharing : Ability::vulkan_sharing);
  if (backend_info.imports) needs.insert(needs.end(), {Ability::vulkan, Ability::vulkan_sharing});
  return needs;
}

bool needs_cuda(const Attempt& attempt) {
  return std::ranges::count(attempt.needs, Ability::cuda) != 0;
}

}  // namespace

bool crowded_out(const Attempt& attempt, const std::vector<Attempt>& all) {
  return (attempt.status == cudaErrorDevicesUnavailable ||
          attempt.status == cudaErrorMemoryAllocation) &&
         std::ranges::any_of(all, [](const Attempt& other) {
           return other.outcome == Outcome::worked && needs_cuda(other);
         });
}

std::size_t Results::working() const {
  return static_cast<std::size_t>(std::ranges::count(
      trials, Outcome::worked, [](const Trial& trial) { return trial.attempt.outcome; }));
}

struct ProbeRunner::Job {
  void take(const ChildResult& ending) {
    child.reset();
    took = ending.took;
    attempt = {attempt.name, attempt.needs, ending.outcome};
    if (ending.outcome != Outcome::worked) {
      attempt.error = ending.text;
      return;
    }
    const Json answer = Json::parse(ending.text, nullptr, false);
    if (answer.contains("value")) {
      value = answer["value"];
    } else if (answer.contains("error")) {
      attempt = {attempt.name, attempt.needs, Outcome::failed, answer["error"], answer["status"]};
    } else {
      attempt = {attempt.name, attempt.needs, Outcome::crashed, "a garbled answer"};
    }
  }

  std::string probe;
  Attempt attempt;
  /// This is null once the process has ended.
  std::unique_ptr<Child> child;
  bool tried_alone = false;
  Json value;
  Seconds took{};
};

ProbeRunner::ProbeRunner(Seconds timeout) : timeout_(timeout), libraries_(find_driver_libraries()) {
  add("driver", "asking NVIDIA's driver", {});  // first, to see the memory before others take any
  add("cuda", "listing CUDA's devices", {Ability::cuda});
  add("egl", "listing EGL's devices", {Ability::gl});
  add("vulkan", "listing Vulkan's devices", {Ability::vulkan});
  add("window", "opening a window", {});
  for (const BackendInfo& backend_info : known_backends())
    add("backend=" + backend_info.name, backend_info.name, needs_of(backend_info));
  for (const Library& library : libraries_) {
    if (!library.file.empty()) add("library=" + library.file, "loading " + library.file, {});
  }
}

ProbeRunner::~ProbeRunner() = default;

void ProbeRunner::add(std::string probe, std::string name, std::vector<Ability> needs) {
  if (std::ranges::count(jobs_, probe, &Job::probe) != 0) return;
  start(jobs_.emplace_back(Job{std::move(probe), {std::move(name), std::move(needs)}}));
}

void ProbeRunner::start(Job& job) const {
  job.child =
      std::make_unique<Child>(std::vector<std::string>{"doctor", "--probe", job.probe}, timeout_);
}

const ProbeRunner::Job& ProbeRunner::job(const std::string& probe) const {
  return *std::ranges::find(jobs_, probe, &Job::probe);
}

std::optional<Results> ProbeRunner::poll() {
  bool running = false;
  for (Job& job : jobs_) {
    if (const auto ending = job.child ? job.child->poll() : std::nullopt) job.take(*ending);
    running |= job.child != nullptr;
  }
  if (running || start_second_try()) return std::nullopt;
  return conclude();
}

bool ProbeRunner::start_second_try() {
  std::vector<Attempt> backends;
  for (const BackendInfo& backend_info : known_backends())
    backends.push_back(job("backend=" + backend_info.name).attempt);
  for (Job& job : jobs_) {
    if (job.tried_alone || !crowded_out(job.attempt, backends)) continue;
    job.tried_alone = true;
    start(job);
    return true;
  }
  return false;
}

double ProbeRunner::progress() const {
  return static_cast<double>(
             std::ranges::count_if(jobs_, [](const Job& job) { return !job.child; })) /
         static_cast<double>(jobs_.size());
}

std::string ProbeRunner::awaited() const {
  std::vector<std::string> names;
  for (const Job& job : jobs_) {
    if (job.child) names.push_back(job.attempt.name);
  }
  return join(names, ", ");
}

Results ProbeRunner::conclude() const {
  Results results{{.host = describe_host(), .libraries = libraries_}};
  Facts& facts = results.facts;
  const auto answer = [&](const char* probe) -> const Json& {
    const Job& done = job(probe);
    if (done.attempt.outcome != Outcome::worked) facts.attempts.push_back(done.attempt);
    return done.value;
  };
  using Devices = std::vector<GraphicsDevice>;
  if (const Json& value = answer("driver"); !value.is_null()) facts.driver = value.get<Driver>();
  if (const Json& value = answer("cuda"); !value.is_null()) {
    facts.cuda = value.get<Cuda>();
    facts.cuda->load_error = value.at("load_error");
  }
  if (const Json& value = answer("egl"); !value.is_null()) facts.egl = value.get<Devices>();
  if (const Json& value = answer("vulkan"); !value.is_null()) facts.vulkan = value.get<Devices>();
  if (const Json& value = answer("window"); !value.is_null())
    facts.window = value.get<GraphicsDevice>();
  for (Library& library : facts.libraries) {
    if (library.file.empty()) continue;
    const Attempt& loading = job("library=" + library.file).attempt;
    library.outcome = loading.outcome;
    library.error = loading.error;
  }
  for (const BackendInfo& backend_info : known_backends()) {
    const Job& done = job("backend=" + backend_info.name);
    facts.attempts.push_back(done.attempt);
    results.trials.push_back(
        {done.attempt, done.value.is_string() ? done.value.get<std::string>() : "", done.took});
  }
  results.findings = diagnose(facts);
  return results;
}

}  // namespace app::doctor
