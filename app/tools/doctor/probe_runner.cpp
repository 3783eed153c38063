#include "tools/doctor/probe_runner.hpp"

#include <sys/mman.h>

#include <cstring>

#include "backends/registry.hpp"
#include "devices/manifests.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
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

/// This program, started again to run one probe. It is killed if it still runs on destruction.
struct Child {
  explicit Child(const std::string& probe)
      : process({std::filesystem::read_symlink("/proc/self/exe"), "doctor", "--probe", probe},
                answer.get(), false) {}

  /// This is a file in memory: unlike a pipe, it never makes the child wait.
  Descriptor answer{memfd_create("answer", MFD_CLOEXEC)};
  ChildProcess process;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

}  // namespace

bool failed_from_contention(const Attempt& attempt, const std::vector<Attempt>& all) {
  return (attempt.status == cudaErrorDevicesUnavailable ||
          attempt.status == cudaErrorMemoryAllocation) &&
         std::ranges::any_of(all, [](const Attempt& other) {
           return other.outcome == Outcome::worked &&
                  std::ranges::count(other.needs, Ability::cuda) != 0;
         });
}

std::size_t Results::working() const {
  return static_cast<std::size_t>(std::ranges::count(
      trials, Outcome::worked, [](const Trial& trial) { return trial.attempt.outcome; }));
}

struct ProbeRunner::Job {
  /// Takes the child's answer if it has ended or has run out of time.
  void poll(Seconds timeout) {
    took = std::chrono::steady_clock::now() - child->start;
    const std::optional<int> status = child->process.poll();
    if (!status && took < timeout) return;
    std::ifstream file(child->answer.path());
    const std::string text(std::istreambuf_iterator<char>(file), {});
    child.reset();

    const auto end = [&](Outcome outcome, std::string error, cudaError_t code = cudaSuccess) {
      attempt = {attempt.name, attempt.needs, outcome, std::move(error), code};
    };
    if (!status) return end(Outcome::hung, std::format("no answer in {:g} s", timeout.count()));
    if (*status > 128) return end(Outcome::crashed, strsignal(*status - 128));
    if (*status != 0 || text.empty())
      return end(Outcome::crashed, std::format("exit code {}", *status));
    const Json answer = Json::parse(text, nullptr, false);
    if (answer.contains("error")) return end(Outcome::failed, answer["error"], answer["status"]);
    if (!answer.contains("value")) return end(Outcome::crashed, "a garbled answer");
    value = answer["value"];
    end(Outcome::worked, "");
  }

  std::string probe;
  Attempt attempt;
  /// This is null once the process has ended.
  std::unique_ptr<Child> child = std::make_unique<Child>(probe);
  bool tried_alone = false;
  Json value;
  Seconds took{};
};

ProbeRunner::ProbeRunner(Seconds timeout) : timeout_(timeout), libraries_(find_driver_libraries()) {
  // The driver is asked first, to see the free memory before other probes take any.
  add("driver", "asking NVIDIA's driver", {});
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
  if (std::ranges::count(jobs_, probe, &Job::probe) == 0)
    jobs_.push_back({std::move(probe), {std::move(name), std::move(needs)}});
}

const ProbeRunner::Job& ProbeRunner::job(const std::string& probe) const {
  return *std::ranges::find(jobs_, probe, &Job::probe);
}

std::optional<Results> ProbeRunner::poll() {
  bool running = false;
  for (Job& job : jobs_) {
    if (job.child) job.poll(timeout_);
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
    if (job.tried_alone || !failed_from_contention(job.attempt, backends)) continue;
    job.tried_alone = true;
    job.child = std::make_unique<Child>(job.probe);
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
  const auto answer = [&]<class Fact>(const char* probe, std::optional<Fact>& fact) {
    const Job& done = job(probe);
    if (done.attempt.outcome != Outcome::worked) facts.attempts.push_back(done.attempt);
    if (!done.value.is_null()) fact = done.value.get<Fact>();
  };
  std::optional<Driver> driver;
  answer("driver", driver);
  answer("cuda", facts.cuda);
  answer("egl", facts.egl);
  answer("vulkan", facts.vulkan);
  answer("window", facts.window);
  facts.driver = driver.value_or(Driver{});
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
