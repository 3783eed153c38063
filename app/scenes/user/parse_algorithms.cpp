#include "scenes/user/sections.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

using AddAlgorithm = decltype(PassEntry::add_algorithm);

ResourceId touch(const Entry& name, Access access, const Scope& scope, PassEntry& pass) {
  const ResourceId id = scope.resource_named(name);
  pass.touches.push_back({id, access});
  return id;
}

AddAlgorithm read_scan(const Entry& entry, const Scope& scope, PassEntry& pass) {
  entry.allow_only({"from", "to"});
  const ResourceId from = touch(entry["from"], Access::read, scope, pass);
  const ResourceId to = touch(entry["to"], Access::write, scope, pass);
  return [=, label = pass.name](Plan& plan, const DeviceTraits& device) {
    return add_scan(plan, device, label, from, to);
  };
}

AddAlgorithm read_sort(const Entry& entry, const Scope& scope, PassEntry& pass) {
  entry.allow_only({"keys", "values", "bits"});
  const ResourceId keys = touch(entry["keys"], Access::update, scope, pass);
  std::optional<ResourceId> values;
  if (const auto name = entry.find("values")) values = touch(*name, Access::update, scope, pass);
  const unsigned bits = entry.find("bits") ? entry["bits"].whole(1, 32) : 32;
  return [=, label = pass.name](Plan& plan, const DeviceTraits& device) {
    return add_sort(plan, device, label, keys, values, bits);
  };
}

AddAlgorithm read_reduce(const Entry& entry, const Scope& scope, PassEntry& pass) {
  entry.allow_only({"from", "to", "op"});
  const ResourceId from = touch(entry["from"], Access::read, scope, pass);
  const ResourceId to = touch(entry["to"], Access::write, scope, pass);
  const auto name = entry.find("op");
  const auto op = static_cast<ReduceOp>(name ? name->choice({"sum", "min", "max"}, "op") : 0);
  return [=, label = pass.name](Plan& plan, const DeviceTraits& device) {
    return add_reduce(plan, device, label, from, to, op);
  };
}

}  // namespace

bool read_algorithm(const Entry& entry, const Scope& scope, PassEntry& pass) {
  for (const auto& [key, read] :
       {std::pair{"scan", &read_scan}, {"sort", &read_sort}, {"reduce", &read_reduce}}) {
    const auto table = entry.find(key);
    if (!table) continue;
    for (const Entry& member : entry.members()) {
      if (std::ranges::count(Names{"name", "when", "clear", key}, member.key()) == 0)
        member.refuse(std::format("a pass with '{}' takes no '{}'", key, member.key()));
    }
    // Lengths depend on parameters, so types and lengths are checked only when a plan is made.
    pass.add_algorithm = [add = read(*table, scope, pass), location = table->location()](
                             Plan& plan, const DeviceTraits& device) {
      try {
        return add(plan, device);
      } catch (const InputError& error) {
        throw InputError(std::format("{}: {}", location, error.what()));
      }
    };
    return true;
  }
  return false;
}

}  // namespace app::folder
