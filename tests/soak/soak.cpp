// Switches the window's backend, scene and size at random, runs many frames on each backend, and
// edits a user's scene again and again, all under validation. Exits 1 on any complaint, or if
// memory or descriptors grow.

#include <malloc.h>
#include <unistd.h>
#include <CLI/CLI.hpp>
#include <tandem/handle.hpp>

#include <fstream>
#include <random>
#include <thread>

#include "commands/commands.hpp"
#include "compile/once.hpp"
#include "scenes/user/open.hpp"
#include "soak/driven_window.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"
#include "tools/conformance/descriptors.hpp"

namespace app {
namespace {

constexpr Extent small_window{460, 160};
constexpr unsigned readings = 5;

struct Usage {
  double resident_mib = 0;
  /// What malloc has handed out, which shows a slow leak sooner.
  double heap_mib = 0;
  /// The least since the last reading. It rises with a leak, but not with the blocks of 128 MiB
  /// that a driver keeps for a while.
  double device_mib = 0;
  std::ptrdiff_t descriptors = 0;
};

constexpr double mib = 1 << 20;

/// Of the whole first CUDA device, or 0 without one.
double device_mib_now() {
  std::size_t free = 0;
  std::size_t total = 0;
  tandem::discard(cudaMemGetInfo(&free, &total));
  return static_cast<double>(total - free) / mib;
}

Usage usage_now(double device_mib) {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return {pages * getpagesize() / mib, static_cast<double>(mallinfo2().uordblks) / mib, device_mib,
          conformance::count_open_descriptors()};
}

/// Calls `work` with equal shares of `count`, and prints the usage after each; `work` returns the
/// least device memory that it saw. Returns whether usage stayed flat after the first share, which
/// fills the drivers' pools.
bool stays_flat(const std::string& name, unsigned count,
                const std::function<double(unsigned)>& work) {
  std::vector<Usage> usages;
  for (unsigned reading = 1; reading <= readings; ++reading) {
    const unsigned done = count * reading / readings;
    const Usage& now =
        usages.emplace_back(usage_now(work(done - count * (reading - 1) / readings)));
    std::cout << std::format(
                     "{:24}{:7}  resident {:7.1f} MiB  heap {:6.1f} MiB  device {:7.1f} MiB  "
                     "descriptors {}\n",
                     name, done, now.resident_mib, now.heap_mib, now.device_mib, now.descriptors)
              << std::flush;
  }
  const Usage& first = usages.front();
  const Usage& last = usages.back();
  // Resident memory swings by some 50 MiB on NVIDIA's driver, so two readings stand for each end.
  const double resident_growth = std::min(usages[readings - 2].resident_mib, last.resident_mib) -
                                 std::max(first.resident_mib, usages[1].resident_mib);
  const bool flat = last.descriptors <= first.descriptors && last.heap_mib < first.heap_mib + 8 &&
                    resident_growth < 32 && last.device_mib < first.device_mib + 32;
  if (!flat) std::cout << name << ": FAILED, the usage grows\n";
  return flat;
}

/// Sets the scene's first parameter that remakes its plan to its default, or to half of that.
void set_size(DrivenWindow& window, bool half) {
  Configuration& wanted = window.controls().wanted;
  const Parameters defaults(wanted.scene->parameters, window.simulation().device().device_class);
  for (const Parameter& parameter : wanted.scene->parameters) {
    if (parameter.effect == Effect::live) continue;
    return wanted.parameters.set(parameter.name, defaults[parameter.name] / (half ? 2 : 1));
  }
}

void choose_small_waves(DrivenWindow& window) {
  window.choose(find_named(built_in_scenes(), "waves", "scene"));
  window.controls().wanted.parameters.set("size", 32);
  window.resize(small_window);
}

bool soak_switches(DrivenWindow& window, unsigned count, unsigned seed) {
  const std::vector<const BackendInfo*> known_backends = window.usable_backends();
  const std::vector<Scene>& scenes = built_in_scenes();
  // Programs are kept once they are compiled, which is growth, but bounded.
  for (const BackendInfo* backend_info : known_backends) {
    for (const Scene& scene : scenes) {
      for (const bool half : {false, true}) {
        window.controls().choose_backend(*backend_info);
        window.choose(scene);
        set_size(window, half);
        window.apply();
      }
    }
  }
  std::mt19937 random(seed);
  const auto below = [&](std::size_t limit) { return static_cast<unsigned>(random() % limit); };
  return stays_flat("switches", count, [&](unsigned switches) {
    double least = INFINITY;
    for (unsigned done = 0; done < switches; ++done) {
      const Configuration before = window.simulation().configuration();
      const unsigned kind = below(6);
      if (kind == 0) window.resize({400 + below(600), 100 + below(600)});
      while (kind != 0 && window.controls().wanted == before) {
        if (below(2) == 0)
          window.controls().choose_backend(*known_backends[below(known_backends.size())]);
        if (below(2) == 0) window.choose(scenes[below(scenes.size())]);
        if (below(2) == 0) set_size(window, below(2) == 0);
      }
      window.apply();
      least = std::min(least, device_mib_now());
    }
    // A driver keeps what was bound last, so each reading follows the same run of scenes.
    window.controls().choose_backend(*known_backends.front());
    window.resize(small_window);
    for (const Scene& scene : scenes) {
      window.choose(scene);
      window.apply();
    }
    choose_small_waves(window);
    return std::min(least, device_mib_now());
  });
}

bool soak_frames(DrivenWindow& window, unsigned count) {
  bool flat = true;
  choose_small_waves(window);
  for (const BackendInfo* backend_info : window.usable_backends()) {
    window.controls().choose_backend(*backend_info);
    // Only the window collects timings.
    window.controls().wanted.options.timed = false;
    window.apply();
    flat &= stays_flat("waves on " + backend_info->name, count, [&](unsigned frames) {
      for (unsigned done = 0; done < frames; ++done) window.simulation().step();
      window.apply();
      return device_mib_now();
    });
  }
  return flat;
}

/// Saves new versions of the starter scene, on each backend in turn.
bool soak_edits(DrivenWindow& window, const ScratchFolder& folder, unsigned count) {
  const std::vector<const BackendInfo*> known_backends = window.usable_backends();
  const std::string ripple = read_file(folder / "ripple.kernel");
  const std::string shade = read_file(folder / "shade.kernel");
  const std::string description = read_file(folder / "scene.toml");
  unsigned version = 0;
  const auto edit = [&] {
    window.controls().choose_backend(*known_backends[++version % known_backends.size()]);
    const auto save = [&](const char* name, std::string text, std::string_view after,
                          const std::string& addition) {
      text.insert(text.find(after) + after.size(), addition);
      rename(folder.write("saving", text), folder / name);
    };
    // The long summary makes each version that is kept large enough to show in a short run.
    const std::string summary = std::format("{:05}", version) + std::string(400'000, ' ');
    save("ripple.kernel", ripple, "/ 60.0", std::format("{:04}", version));
    save("shade.kernel", shade, "glitter = 2.0", std::format("{:04}", version));
    save("scene.toml", description, "summary = \"", summary);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!window.simulation().configuration().scene->summary.starts_with(summary)) {
      if (std::chrono::steady_clock::now() > deadline)
        throw std::runtime_error("the window did not take up an edit");
      window.apply();
      std::this_thread::sleep_for(std::chrono::milliseconds(40));
    }
  };
  window.choose(*window.controls().own_scene);
  window.resize(small_window);
  // The compilers' table in memory grows up to its limit, so it is filled first.
  for (int part = 0; part < 256; ++part) {
    compile_once(std::format("filler {}", part),
                 [] { return std::string(compile_memory_limit / 256, ' '); });
  }
  // Each API also keeps 64 unused programs, and a round of the backends adds four to each.
  for (std::size_t done = 0; done < 20 * known_backends.size(); ++done) edit();
  return stays_flat("edits", count, [&](unsigned edits) {
    double least = device_mib_now();
    for (unsigned done = 0; done < edits; ++done) {
      edit();
      least = std::min(least, device_mib_now());
    }
    return least;
  });
}

/// With the GPU all but full, a larger size must either run or leave the smaller one running.
bool survive_exhaustion(DrivenWindow& window) {
  std::size_t free = 0;
  std::size_t total = 0;
  tandem::check(cudaMemGetInfo(&free, &total));
  tandem::UniqueMemory ballast;
  tandem::check(cudaMalloc(ballast.put(), free - std::min(free, std::size_t{600} << 20)));
  bool survived = true;
  for (const BackendInfo* backend_info : window.usable_backends()) {
    window.controls().choose_backend(*backend_info);
    window.choose(find_named(built_in_scenes(), "waves", "scene"));
    window.apply();
    const Configuration small = window.simulation().configuration();
    window.controls().wanted.parameters.set("size", 8000);
    window->turn();
    const bool refused = std::exchange(window.controls().notice, {}).error;
    const std::uint64_t steps = window.simulation().steps();
    window.apply();
    survived &= window.simulation().steps() > steps &&
                refused == (window.simulation().configuration() == small);
    std::cout << backend_info->name << (refused ? " refused" : " ran")
              << " a size past the free memory\n"
              << std::flush;
    window.controls().wanted = small;
    window.apply();
  }
  return survived;
}

}  // namespace
}  // namespace app

int main(int argc, char** argv) try {
  unsigned switches = 500;
  unsigned frames = 100'000;
  unsigned edits = 1000;
  unsigned seed = 1;
  CLI::App cli("Soaks the window");
  cli.add_option("--switches", switches)->capture_default_str();
  cli.add_option("--frames", frames, "Of waves, on each backend")->capture_default_str();
  cli.add_option("--edits", edits, "Of a user's scene")->capture_default_str();
  cli.add_option("--seed", seed)->capture_default_str();
  bool exhaust = false;
  cli.add_flag("--exhaust", exhaust, "Then fills the GPU's memory through CUDA, and raises a size");
  CLI11_PARSE(cli, argc, argv);

  // With a warm cache, a compiler could first start in mid-run, and its tables would look like a
  // leak.
  const app::ScratchFolder cache;
  if (setenv("XDG_CACHE_HOME", cache.path().c_str(), 1) != 0) throw std::bad_alloc();
  const app::ScratchFolder folder;
  app::new_command(folder.path());
  app::folder::Files files;
  const app::Scene starter = app::folder::open_scene(folder.path(), files);
  app::DrivenWindow window("auto", {390, 450}, true, &starter);
  bool passed = switches == 0 || app::soak_switches(window, switches, seed);
  passed &= frames == 0 || app::soak_frames(window, frames);
  passed &= edits == 0 || app::soak_edits(window, folder, edits);
  passed &= !exhaust || app::survive_exhaustion(window);
  const unsigned complaints = window->finish();
  std::cout << complaints << " validation messages\n";
  return passed && complaints == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
