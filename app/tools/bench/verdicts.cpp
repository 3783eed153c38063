#include <cmath>
#include <map>

#include "backends/registry.hpp"
#include "scenes/builtin/scenes.hpp"
#include "support/text.hpp"
#include "tools/bench/results.hpp"

namespace app {
namespace {

struct Time {
  double us = 0;
  /// The noise is a share of the time.
  double noise = 0;
};

/// Two runs on a quiet machine differ by a few percent even where each run's rounds agree.
bool slower(Time time, Time other) {
  return time.us > other.us * (1.05 + 2 * (time.noise + other.noise));
}

/// A time passes only if the noise cannot hide a growth of more than this factor.
constexpr double largest_hidden_growth = 1.25;

bool could_hide_slowdown(Time now, Time before) {
  return now.us * (1 + now.noise) > largest_hidden_growth * before.us * (1 - before.noise);
}

struct Ranking {
  const BackendInfo* backend_info;
  /// The geometric mean over the scenes, so that the heaviest does not decide alone.
  Time frame;
};

/// The fastest comes first.
std::vector<Ranking> rank_backends(const std::vector<SceneResult>& scenes) {
  std::map<std::string, std::vector<Pace>> paces;
  for (const SceneResult& result : scenes) paces[result.backend].push_back(result.pace);
  std::vector<Ranking> all;
  for (const auto& [backend, own] : paces) {
    const double weight = 1.0 / static_cast<double>(own.size());
    Time mean{.us = 1};
    for (const Pace& pace : own) {
      mean.us *= std::pow(pace.frame_us, weight);
      mean.noise += pace.noise * weight;
    }
    all.push_back({&find_named(known_backends(), backend, "backend"), mean});
  }
  std::ranges::sort(all, {}, [](const Ranking& each) { return each.frame.us; });
  return all;
}

/// Returns the names of those that are not measurably slower than `best`, apart from itself.
std::vector<std::string> ties_with(const Ranking& best, const std::vector<Ranking>& others) {
  std::vector<std::string> names;
  for (const Ranking& other : others) {
    if (other.backend_info != best.backend_info && !slower(other.frame, best.frame))
      names.push_back(other.backend_info->name);
  }
  return names;
}

std::string advice_among(const std::vector<Ranking>& candidates, const std::vector<Ranking>& all) {
  const Ranking& best = candidates.front();
  const std::string& name = best.backend_info->name;
  if (const auto ties = ties_with(best, candidates); !ties.empty()) {
    return std::format(
        "there is no recommendation: the difference between {} and {} is within the noise", name,
        join(ties, " and "));
  }
  if (slower(best.frame, all.front().frame)) {
    return std::format("use {}: its frames take {:.2f} times as long as {}'s", name,
                       best.frame.us / all.front().frame.us, all.front().backend_info->name);
  }
  const auto ties = ties_with(best, all);
  if (ties.empty()) return std::format("use {}: it is the fastest here", name);
  return std::format("use {}: its difference from {} is within the noise", name, ties.front());
}

std::string name_of(const SceneResult& result) {
  return std::format("{} on {}", result.scene, result.backend);
}

/// Returns a result's settings without the parameters that `other` does not list, as long as those
/// have their defaults. A built-in scene may have gained them since a baseline was saved.
std::string settings_known_to(const SceneResult& other, const SceneResult& result) {
  std::string settings = result.settings + ',';
  const auto scene = std::ranges::find(built_in_scenes(), result.scene, &Scene::name);
  if (scene == built_in_scenes().end()) return settings;
  for (const Parameter& parameter : scene->parameters) {
    const std::string start = std::format(" {}=", parameter.name);
    const std::string at_default = start + parameter.spell(parameter.initial) + ',';
    const std::size_t place = settings.find(at_default);
    if (place != std::string::npos && other.settings.find(start) == std::string::npos)
      settings.erase(place, at_default.size());
  }
  return settings;
}

bool same_settings(const SceneResult& a, const SceneResult& b) {
  return settings_known_to(b, a) == settings_known_to(a, b);
}

/// Returns a result for the same scene and backend, with the same settings if there is one, or else
/// null.
const SceneResult* counterpart(const SceneResult& result, const BenchResults& other) {
  const SceneResult* found = nullptr;
  for (const SceneResult& each : other.scenes) {
    if (each.scene != result.scene || each.backend != result.backend) continue;
    if (found == nullptr || same_settings(each, result)) found = &each;
  }
  return found;
}

std::string why_not_measured(const SceneResult& old, const BenchResults& now) {
  const std::string prefix = old.backend + ": ";
  for (const std::string& line : now.skipped) {
    if (line.starts_with(prefix)) return "the backend was skipped: " + line.substr(prefix.size());
  }
  return "this run did not measure it";
}

void compare(const std::string& what, Time now, Time before, BaselineFindings& findings) {
  const std::string times = std::format("{}: {:.1f} us, was {:.1f} us", what, now.us, before.us);
  if (now.us <= 0 || before.us <= 0 || before.noise < 0) {
    findings.not_compared.push_back(times + "; one of these is not a valid measurement");
  } else if (slower(now, before)) {
    findings.slower.push_back(std::format("{} ({:+.0f}%)", times, 100 * (now.us / before.us - 1)));
  } else if (could_hide_slowdown(now, before)) {
    findings.too_noisy.push_back(
        std::format("{}; the noise is {:.0f}% now and {:.0f}% in the baseline", times,
                    100 * now.noise, 100 * before.noise));
  }
}

}  // namespace

std::string recommend(const std::vector<SceneResult>& scenes) {
  const std::vector<Ranking> all = rank_backends(scenes);
  if (all.size() < 2)
    return "Only one backend was measured, so there is nothing to choose between.";
  std::vector<std::string> advice;
  const auto advise = [&](std::string_view need,
                          const std::function<bool(const BackendInfo&)>& meets) {
    std::vector<Ranking> candidates = all;
    std::erase_if(candidates, [&](const Ranking& each) { return !meets(*each.backend_info); });
    if (!candidates.empty())
      advice.push_back(std::format("{}, {}.", need, advice_among(candidates, all)));
  };
  const auto shares_with = [](Api api) {
    return [api](const BackendInfo& info) { return info.shares_memory() && info.draws == api; };
  };
  advise("If your kernels can be GLSL", std::not_fn(&BackendInfo::cuda));
  advise("For CUDA with OpenGL", shares_with(Api::gl));
  advise("For CUDA with Vulkan", shares_with(Api::vulkan));
  advise("For CUDA, if an unspecified extension is acceptable", &BackendInfo::experimental);
  advise("For CUDA where it cannot share memory with graphics", &BackendInfo::copies);
  return join(advice, "\n");
}

bool same_gpu(const BenchResults& a, const BenchResults& b) {
  return a.gpu == b.gpu || (!a.uuid.empty() && a.uuid == b.uuid);
}

BaselineFindings compare_with_baseline(const BenchResults& now, const BenchResults& baseline) {
  BaselineFindings findings;
  bool comparable = false;
  for (const SceneResult& result : now.scenes) {
    const std::string name = name_of(result);
    const SceneResult* old = counterpart(result, baseline);
    if (old == nullptr) {
      findings.not_compared.push_back(name + ": the baseline has no such result");
    } else if (!same_settings(*old, result)) {
      findings.not_compared.push_back(std::format("{}: the settings are '{}', but were '{}'", name,
                                                  result.settings, old->settings));
    } else {
      comparable = true;
      compare(name + ", frame", {result.pace.frame_us, result.pace.noise},
              {old->pace.frame_us, old->pace.noise}, findings);
      if (result.kernel_us != 0 || old->kernel_us != 0) {
        compare(name + ", kernel", {result.kernel_us, result.kernel_noise},
                {old->kernel_us, old->kernel_noise}, findings);
      }
    }
  }
  for (const SceneResult& old : baseline.scenes) {
    if (counterpart(old, now) == nullptr)
      findings.not_compared.push_back(
          std::format("{}: {}", name_of(old), why_not_measured(old, now)));
  }
  if (!comparable) {
    throw InputError("the baseline has no result with this run's scene, backend and settings\n  " +
                     join(findings.not_compared, "\n  "));
  }
  return findings;
}

}  // namespace app
