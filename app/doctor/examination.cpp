#include "doctor/examination.hpp"

#include "backends/manifests.hpp"
#include "backends/routes/routes.hpp"
#include "doctor/json.hpp"
#include "support/text.hpp"

namespace app::doctor {

using namespace tandem::diagnosis;

namespace {

std::vector<Ability> needs_of(const Route& route) {
  const bool gl = route.draws == app::Api::gl;
  std::vector needs{gl ? Ability::gl : Ability::vulkan};
  if (!route.cuda) return needs;
  needs.push_back(Ability::cuda);
  if (!route.copies) needs.push_back(gl ? Ability::gl_sharing : Ability::vulkan_sharing);
  if (route.imports) needs.insert(needs.end(), {Ability::vulkan, Ability::vulkan_sharing});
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

struct Examination::Job {
  void take(const Ending& ending) {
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
  /// Null once it has ended.
  std::unique_ptr<Child> child;
  bool tried_alone = false;
  Json value;
  Seconds took{};
};

Examination::Examination(Seconds timeout) : timeout_(timeout), libraries_(find_driver_libraries()) {
  add("driver", "asking NVIDIA's driver", {});  // first, to see the memory before others take any
  add("cuda", "listing CUDA's devices", {Ability::cuda});
  add("egl", "listing EGL's devices", {Ability::gl});
  add("vulkan", "listing Vulkan's devices", {Ability::vulkan});
  add("window", "opening a window", {});
  for (const Route& route : routes()) add("backend=" + route.name, route.name, needs_of(route));
  for (const Library& library : libraries_) {
    if (!library.file.empty()) add("library=" + library.file, "loading " + library.file, {});
  }
}

Examination::~Examination() = default;

void Examination::add(std::string probe, std::string name, std::vector<Ability> needs) {
  if (std::ranges::count(jobs_, probe, &Job::probe) != 0) return;
  start(jobs_.emplace_back(Job{std::move(probe), {std::move(name), std::move(needs)}}));
}

void Examination::start(Job& job) const {
  job.child =
      std::make_unique<Child>(std::vector<std::string>{"doctor", "--probe", job.probe}, timeout_);
}

const Examination::Job& Examination::job(const std::string& probe) const {
  return *std::ranges::find(jobs_, probe, &Job::probe);
}

std::optional<Results> Examination::poll() {
  bool running = false;
  for (Job& job : jobs_) {
    if (const auto ending = job.child ? job.child->poll() : std::nullopt) job.take(*ending);
    running |= job.child != nullptr;
  }
  if (running || start_second_try()) return std::nullopt;
  return conclude();
}

bool Examination::start_second_try() {
  std::vector<Attempt> backends;
  for (const Route& route : routes()) backends.push_back(job("backend=" + route.name).attempt);
  for (Job& job : jobs_) {
    if (job.tried_alone || !crowded_out(job.attempt, backends)) continue;
    job.tried_alone = true;
    start(job);
    return true;
  }
  return false;
}

double Examination::progress() const {
  return static_cast<double>(
             std::ranges::count_if(jobs_, [](const Job& job) { return !job.child; })) /
         static_cast<double>(jobs_.size());
}

std::string Examination::awaited() const {
  std::vector<std::string> names;
  for (const Job& job : jobs_) {
    if (job.child) names.push_back(job.attempt.name);
  }
  return join(names, ", ");
}

Results Examination::conclude() const {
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
  for (const Route& route : routes()) {
    const Job& done = job("backend=" + route.name);
    facts.attempts.push_back(done.attempt);
    results.trials.push_back(
        {done.attempt, done.value.is_string() ? done.value.get<std::string>() : "", done.took});
  }
  results.findings = diagnose(facts);
  return results;
}

}  // namespace app::doctor
