#include "tools/doctor/report.hpp"

#include <sstream>

#include "backends/registry.hpp"
#include "support/text.hpp"
#include "tools/doctor/json.hpp"

namespace app::doctor {
namespace {

using namespace tandem::diagnosis;

/// One card or software device, and its place in the list of each API that has it.
struct Card {
  std::string name;
  std::string uuid;
  std::map<std::string, std::vector<std::size_t>> places;
  std::vector<Row> rows;
};

std::string word_for(const auto& enumerator) {
  return Json(enumerator).template get<std::string>();
}

std::string state_of(const Gpu& gpu) {
  return std::format("compute capability {:.1f}, {} compute mode, MIG {}, TCC {}",
                     gpu.capability / 10.0, word_for(gpu.compute_mode), gpu.mig ? "on" : "off",
                     gpu.tcc ? "on" : "off");
}

Row graphics_row(std::string label, const GraphicsDevice& device) {
  Row row{.label = std::move(label), .text = device.version};
  if (device.gpus > 1) row.text += std::format(", on {} linked GPUs", device.gpus);
  for (const bool present : {true, false}) {
    std::vector<std::string> names;
    for (const auto& [name, has] : device.extensions) {
      if (has == present) names.push_back(name);
    }
    if (!names.empty()) row.details.push_back((present ? "has " : "lacks ") + join(names, ", "));
  }
  return row;
}

std::vector<Card> cards_of(const Facts& facts) {
  std::vector<Card> cards;
  const auto add = [&](const char* api, std::size_t place, const auto& device, Row row) {
    auto card =
        device.uuid.empty() ? cards.end() : std::ranges::find(cards, device.uuid, &Card::uuid);
    if (card == cards.end()) card = cards.insert(card, {device.name, device.uuid});
    card->places[api].push_back(place);
    card->rows.push_back(std::move(row));
  };
  for (std::size_t i = 0; facts.cuda && i < facts.cuda->devices.size(); ++i) {
    const Gpu& gpu = facts.cuda->devices[i];
    add("cuda", i, gpu, {.label = std::format("CUDA {}", i), .text = state_of(gpu)});
  }
  for (std::size_t i = 0; i < facts.driver.cards.size(); ++i) {
    const Gpu& gpu = facts.driver.cards[i];
    Row row{.label = std::format("nvidia-smi {}", i),
            .text = gpu.total_bytes == 0
                        ? "memory unknown"
                        : std::format("{} of {} free", format_bytes(gpu.free_bytes),
                                      format_bytes(gpu.total_bytes))};
    if (std::ranges::count(cards, gpu.uuid, &Card::uuid) == 0)
      row.details = {"not among CUDA's devices; " + state_of(gpu)};
    add("driver", i, gpu, row);
  }
  for (std::size_t i = 0; facts.egl && i < facts.egl->size(); ++i)
    add("egl", i, facts.egl->at(i), graphics_row("OpenGL, EGL", facts.egl->at(i)));
  if (facts.window) add("window", 0, *facts.window, graphics_row("OpenGL, window", *facts.window));
  for (std::size_t i = 0; facts.vulkan && i < facts.vulkan->size(); ++i)
    add("vulkan", i, facts.vulkan->at(i), graphics_row("Vulkan", facts.vulkan->at(i)));
  return cards;
}

/// The library's remedies know nothing of backends.
std::string workaround(const Finding& finding, const Results& results) {
  const std::string& copying = std::ranges::find_if(known_backends(), &BackendInfo::copies)->name;
  const bool copying_works = std::ranges::any_of(results.trials, [&](const Trial& trial) {
    return trial.attempt.name == copying && trial.attempt.outcome == Outcome::worked;
  });
  return copying_works && finding.blocks_any({Ability::gl_sharing, Ability::vulkan_sharing,
                                              Ability::window_sharing})
             ? "Meanwhile, --backend " + copying + " runs CUDA here through host memory."
             : "";
}

Section backends(const Results& results) {
  Section section{"Backends"};
  for (const auto& [attempt, device, took] : results.trials) {
    const bool worked = attempt.outcome == Outcome::worked;
    section.rows.push_back({worked ? Severity::good : Severity::bad, attempt.name,
                            worked
                                ? "works on " + device
                                : std::format("{}: {}", word_for(attempt.outcome), attempt.error)});
  }
  return section;
}

Section findings(const Results& results) {
  Section section{"Findings"};
  for (const Finding& finding : results.findings) {
    Row row{finding.is_note() ? Severity::note : Severity::bad,
            finding.is_note() ? "Note" : "Problem",
            finding.cause,
            {"Remedy: " + finding.remedy, finding.detail, workaround(finding, results)}};
    if (finding.blocks == std::vector{Ability::window_sharing})
      row.details.emplace_back(
          "This concerns only the window. The backends were tried without one.");
    std::erase(row.details, "");
    section.rows.push_back(std::move(row));
  }
  return section;
}

Section software(const Facts& facts) {
  Section section{"Software", {{.label = "Tandem", .text = TANDEM_VERSION}}};
  const auto add = [&](const char* label, std::string text) {
    section.rows.push_back({.label = label, .text = std::move(text)});
  };
  if (const std::optional<Cuda>& cuda = facts.cuda) {
    const std::string& version = facts.driver.version;
    std::string driver = version.empty() ? "none" : version + ", without CUDA";
    std::string runtime = cuda_version_text(cuda->runtime_version);
    if (cuda->driver_version != 0) {
      driver = std::format("{}, for CUDA up to {}", version.empty() ? "present" : version,
                           cuda_version_text(cuda->driver_version));
      runtime += compatible(*cuda) ? ", compatible with the driver" : ", too new for the driver";
    }
    add("NVIDIA driver", driver);
    add("CUDA runtime", runtime);
  }
  if (facts.host.cuda_visible_devices)
    add("Environment", "CUDA_VISIBLE_DEVICES=" + *facts.host.cuda_visible_devices);
  if (facts.host.container || facts.host.wsl) add("System", facts.host.wsl ? "WSL" : "a container");
  add("Window", facts.window ? "OpenGL on " + facts.window->name : "none opens");
  for (const Library& library : facts.libraries) {
    if (library.manifest.empty()) continue;
    add(library.api == tandem::diagnosis::Api::gl ? "EGL driver" : "Vulkan driver",
        std::format("{}: {}{}", library.manifest,
                    library.outcome == Outcome::worked ? "loads" : "does not load",
                    library.hidden_by.empty() ? "" : ", hidden by " + library.hidden_by));
  }
  return section;
}

/// Continues a line that has reached column `indent`.
std::string wrapped(const std::string& text, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::size_t column = indent;
  std::istringstream words(text);
  for (std::string word; words >> word; column += word.size()) {
    if (column > indent) {
      const bool fits = column + 1 + word.size() <= width;
      lines.append(fits ? " " : "\n").append(fits ? 0 : indent, ' ');
      column = fits ? column + 1 : indent;
    }
    lines += word;
  }
  return lines + '\n';
}

}  // namespace

Report make_report(const Results& results) {
  const std::size_t working = results.working();
  const bool clean = std::ranges::all_of(results.findings, &Finding::is_note);
  Report report{working == 0 ? Severity::bad
                : clean      ? Severity::good
                             : Severity::note,
                working == 0 ? "No backend works."
                : working == results.trials.size()
                    ? std::format("All {} backends work.", working)
                    : std::format("{} of {} backends work{}.", working, results.trials.size(),
                                  working == 1 ? "s" : ""),
                {backends(results)}};
  if (!results.findings.empty()) report.sections.push_back(findings(results));
  for (Card& card : cards_of(results.facts)) {
    card.rows.insert(card.rows.begin(),
                     {.label = "UUID", .text = card.uuid.empty() ? "not given" : card.uuid});
    report.sections.push_back({"Device: " + card.name, std::move(card.rows)});
  }
  report.sections.push_back(software(results.facts));
  return report;
}

std::string report_text(const Report& report) {
  constexpr std::size_t indent = 19;
  std::string text = report.verdict + '\n';
  for (const Section& section : report.sections) {
    text += '\n' + section.title + '\n';
    for (const Row& row : section.rows) {
      text += std::format("  {:<{}} ", row.label, indent - 3) + wrapped(row.text, indent);
      for (const std::string& detail : row.details)
        text += std::string(indent, ' ') + wrapped(detail, indent);
    }
  }
  return text;
}

std::string results_json(const Results& results) {
  const Facts& facts = results.facts;
  const auto or_null = [](const auto& optional) { return optional ? Json(*optional) : Json(); };
  Json json{{"version", TANDEM_VERSION},
            {"ok", results.working() > 0},
            {"backends", Json::array()},
            {"findings", Json::array()},
            {"devices", Json::array()},
            {"cuda", or_null(facts.cuda)},
            {"driver", facts.driver},
            {"egl", or_null(facts.egl)},
            {"vulkan", or_null(facts.vulkan)},
            {"window", or_null(facts.window)},
            {"libraries", facts.libraries},
            {"host",
             {{"cuda_visible_devices", or_null(facts.host.cuda_visible_devices)},
              {"container", facts.host.container},
              {"wsl", facts.host.wsl},
              {"remote_display", facts.host.remote_display}}}};
  if (facts.cuda) json["cuda"]["compatible"] = compatible(*facts.cuda);
  for (const auto& [attempt, device, took] : results.trials) {
    json["backends"].push_back({{"name", attempt.name},
                                {"outcome", attempt.outcome},
                                {"device", device},
                                {"error", attempt.error},
                                {"cuda_status", attempt.status},
                                {"seconds", took.count()}});
  }
  for (const Finding& finding : results.findings) {
    json["findings"].push_back({{"problem", name_of(finding.problem)},
                                {"blocks", finding.blocks},
                                {"cause", finding.cause},
                                {"remedy", finding.remedy},
                                {"detail", finding.detail},
                                {"meanwhile", workaround(finding, results)}});
  }
  for (const Card& card : cards_of(facts))
    json["devices"].push_back({{"name", card.name}, {"uuid", card.uuid}, {"places", card.places}});
  return to_text(json) + '\n';
}

}  // namespace app::doctor
