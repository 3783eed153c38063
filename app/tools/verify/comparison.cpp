#include "tools/verify/comparison.hpp"

#include <cctype>
#include <filesystem>

#include "data/png.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace app {
namespace {

/// Returns what to tell the user. A picture that cannot be written must not hide the failure.
std::string write_difference(std::string stem, const Array& difference) {
  std::ranges::replace_if(
      stem, [](unsigned char character) { return std::isalnum(character) == 0; }, '-');
  try {
    std::filesystem::create_directories("verify-failures");
    const std::filesystem::path path = unused_path("verify-failures/" + stem, ".png");
    write_png(path, difference);
    return "see " + path.string();
  } catch (const std::exception& error) {
    return std::format("no picture of it was written: {}", error.what());
  }
}

double share_of_limit(const Measure& measure) {
  return measure.error == 0 ? 0 : measure.error / measure.limit;
}

}  // namespace

bool compares_picture(const std::vector<ResourceInfo>& resources, const Tolerances& tolerances) {
  return tolerances.compare_picture &&
         std::ranges::none_of(resources, [&](const ResourceInfo& each) {
           return each.displayed && tolerances.of(each.name).ignore;
         });
}

void Comparison::add(const Snapshot& actual, const Snapshot& expected) {
  for (const auto& [name, array] : expected.arrays) {
    if (!actual.arrays.contains(name))
      throw std::runtime_error(std::format("the scene no longer has the resource '{}'", name));
  }
  const bool with_picture = compares_picture(resources_, tolerances_);
  for (const ResourceInfo& resource : resources_) {
    if (tolerances_.of(resource.name).ignore) continue;
    if (resource.displayed && resource.role == Role::output && !with_picture) continue;
    const auto wanted = expected.arrays.find(resource.name);
    if (wanted == expected.arrays.end())
      throw std::runtime_error(std::format("there are no expected values for '{}'", resource.name));
    ArrayComparison found =
        compare_arrays(actual.arrays.at(resource.name), wanted->second, resource, tolerances_);
    for (Measure& measure : found.measures) {
      measure.name = std::format("{} '{}'{}{}", resource.role == Role::state ? "state" : "output",
                                 resource.name, measure.name.empty() ? "" : " ", measure.name);
    }
    judge(resource.name, std::move(found));
  }
  // Where the picture is a resource that has keys of its own, those keys decide.
  const auto shown = std::ranges::find(resources_, true, &ResourceInfo::displayed);
  const bool decided = shown != resources_.end() &&
                       (tolerances_.resources.contains(shown->name) ||
                        std::ranges::count(failures_, shown->name, &Failure::name) != 0);
  if (with_picture && !decided)
    judge("picture", compare_pictures(actual.picture, expected.picture));
  if (!nearest_ && !failed())
    throw std::runtime_error("the scene leaves everything out, so nothing was compared");
}

void Comparison::judge(std::string name, ArrayComparison found) {
  std::vector<Measure>& measures = found.measures;
  for (const Measure& measure : measures) {
    if (measure.passes() && (!nearest_ || share_of_limit(measure) > share_of_limit(*nearest_)))
      nearest_ = measure;
  }
  std::erase_if(measures, std::mem_fn(&Measure::passes));
  if (measures.empty()) return;
  if (measures.size() > 1 && measures.front().note == measures.back().note)
    measures.front().note.clear();
  failures_.push_back({std::move(name), std::move(found)});
}

std::vector<Measure> Comparison::conclude(const std::string& title) const {
  if (nearest_ && !failed()) return {*nearest_};
  std::vector<Measure> measures;
  for (const auto& [name, found] : failures_) {
    measures.insert(measures.end(), found.measures.begin(), found.measures.end());
    if (found.difference.bytes.empty()) continue;
    measures.back().note +=
        "; " + write_difference(std::format("{} {}", title, name), found.difference);
  }
  return measures;
}

}  // namespace app
