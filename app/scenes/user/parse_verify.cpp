#include "scenes/user/sections.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

ResourceTolerance resource_tolerance(const Entry& entry) {
  entry.allow_only({"tolerance", "element_tolerance", "outliers", "unordered", "ignore"});
  ResourceTolerance own;
  if (const auto limit = entry.find("tolerance")) own.tolerance = limit->number(0);
  if (const auto limit = entry.find("element_tolerance")) own.element_tolerance = limit->number(0);
  if (const auto fraction = entry.find("outliers")) own.outliers = fraction->number(0, 0.5);
  if (const auto flag = entry.find("unordered")) own.unordered = flag->flag();
  if (const auto flag = entry.find("ignore")) own.ignore = flag->flag();
  if (own.ignore && (own.tolerance || own.element_tolerance || own.outliers || own.unordered))
    entry.refuse(std::format("'{}' is ignored, so its other keys have no effect", entry.key()));
  return own;
}

}  // namespace

void read_verify(const Entry& entry, Description& scene) {
  entry.allow_only(
      {"steps", "tolerance", "element_tolerance", "picture", "resources", "repeatable", "set"});
  CrossCheck& check = scene.cross_check;
  Tolerances& allowed = check.tolerances;
  if (const auto steps = entry.find("steps")) check.steps = steps->whole(0, most_verified_steps);
  if (const auto limit = entry.find("tolerance")) allowed.tolerance = limit->number(0);
  if (const auto limit = entry.find("element_tolerance"))
    allowed.element_tolerance = limit->number(0);
  if (const auto picture = entry.find("picture")) allowed.compare_picture = picture->flag();
  if (const auto resources = entry.find("resources")) {
    resources->allow_only(names_of(scene.resources));
    for (const Entry& member : resources->members()) {
      const ResourceTolerance own = allowed.resources[member.key()] = resource_tolerance(member);
      if (own.unordered) check.repeatable = false;
    }
  }
  if (const auto repeatable = entry.find("repeatable")) check.repeatable = repeatable->flag();
  if (const auto set = entry.find("set")) {
    set->allow_only(names_of(scene.parameters));
    for (const Entry& member : set->members()) {
      const Parameter& parameter = find_named(scene.parameters, member.key(), "parameter");
      check.settings.push_back({parameter.name, read_value(member, parameter)});
    }
  }
}

}  // namespace app::folder
