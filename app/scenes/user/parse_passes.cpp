#include <climits>
#include <set>

#include "scenes/user/sections.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

constexpr std::size_t most_passes = 1000;
constexpr unsigned most_repeats = 10000;

Size3 block_of(const Entry& pass, std::size_t rank) {
  const auto entry = pass.find("block");
  if (!entry) return std::array<Size3, 3>{{{256}, {32, 8}, {32, 4, 2}}}.at(rank - 1);
  constexpr unsigned most_threads = 1024;
  std::array sides{1U, 1U, 1U};
  std::ranges::transform(axes_of(*entry), sides.begin(),
                         [](const Entry& side) { return side.whole(1, most_threads); });
  if (sides[0] * sides[1] * sides[2] > most_threads || sides[2] > 64)
    entry->refuse("a block has at most 1024 threads, and at most 64 along z");
  return {sides[0], sides[1], sides[2]};
}

std::vector<Touch> touches_of(const Entry& pass, const Scope& scope) {
  std::vector<Touch> touches;
  using enum Access;
  for (const auto& [key, access] :
       {std::pair{"read", read}, {"write", write}, {"update", update}, {"swap", swap}}) {
    for (const Entry& item : pass.items_of(key)) {
      const ResourceId id = scope.resource_named(item);
      if (std::ranges::count(touches, id, &Touch::resource) != 0) {
        item.refuse(
            std::format("'{}' is listed twice; to both read and write it, use 'update' or 'swap'",
                        item.text()));
      }
      touches.push_back({id, access});
    }
  }
  return touches;
}

std::vector<Value> arguments_of(const Entry& list, const Scope& scope) {
  Pass measured;
  std::vector<Value> arguments;
  for (const Entry& item : list.items()) {
    if (std::ranges::count(arguments, item.text(), &Value::name) != 0)
      item.refuse(std::format("'{}' is listed twice", item.text()));
    const Value& value = arguments.emplace_back(scope.value_named(item));
    measured.arguments.push_back({value.name, value.type});
  }
  constexpr std::size_t most = ArgumentWords{}.size() - grid_arguments.size();
  if (const std::size_t words = measured.argument_words(); words > most) {
    list.refuse(std::format("a pass takes at most {} arguments, not {}{}", most, words,
                            words == arguments.size() ? "" : " (a color counts as several)"));
  }
  return arguments;
}

void read_native_keys(const Entry& entry, const Scope& scope, PassEntry& pass) {
  for (const char* key : {"entry", "bind"}) {
    if (entry.find(key) && pass.cuda.empty())
      entry[key].refuse(std::format("'{}' needs 'cuda'", key));
  }
  if (const auto name = entry.find("entry")) pass.entry = name->text();
  if (const auto bind = entry.find("bind")) {
    Names given = names_of(pass.arguments);
    for (const auto [id, access] : pass.touches) {
      given.push_back(scope.scene.resources[id].name);
      if (access == Access::swap) given.push_back(next_name(given.back()));
    }
    for (const Entry& member : bind->members())
      pass.bind[member.key()] = given[member.choice(given, "resource or argument of the pass")];
  }
  if (const auto bytes = entry.find("shared_bytes")) {
    if (!pass.kernel.empty()) bytes->refuse("'shared_bytes' needs 'cuda' or 'glsl'");
    pass.shared_bytes = scope.count(*bytes, 0, INT_MAX);
  }
}

void read_kernel(const Entry& entry, Scope& scope, PassEntry& pass) {
  pass.kernel = scope.source(entry, "kernel");
  pass.cuda = scope.source(entry, "cuda");
  pass.glsl = scope.source(entry, "glsl");
  if (pass.kernel.empty() == (pass.cuda.empty() && pass.glsl.empty())) {
    entry.refuse(
        "a pass needs either 'kernel', or one or both of 'cuda' and 'glsl', or one of 'scan', "
        "'sort' and 'reduce'");
  }
  pass.threads = scope.size(entry["threads"]);
  pass.touches = touches_of(entry, scope);
  pass.block = block_of(entry, pass.threads.rank());
  pass.any_block = !pass.kernel.empty() && !entry.find("block");
  if (const auto repeat = entry.find("repeat")) pass.repeat = scope.count(*repeat, 1, most_repeats);
  if (const auto list = entry.find("arguments")) pass.arguments = arguments_of(*list, scope);
  read_native_keys(entry, scope, pass);
}

PassEntry read_pass(const Entry& entry, Scope& scope) {
  entry.allow_only({"name",         "when", "kernel", "cuda",   "glsl",    "entry",    "bind",
                    "shared_bytes", "scan", "sort",   "reduce", "threads", "block",    "repeat",
                    "clear",        "read", "write",  "update", "swap",    "arguments"});
  PassEntry pass{.name = entry["name"].text()};
  require_identifier(entry["name"], pass.name);
  if (std::ranges::count(scope.scene.passes, pass.name, &PassEntry::name) != 0)
    entry["name"].refuse(std::format("two passes are called '{}'", pass.name));
  const auto when = entry.find("when");
  if (when) pass.when = static_cast<When>(when->choice({"start", "step", "draw"}, "moment"));
  for (const Entry& item : entry.items_of("clear")) {
    const ResourceId id = scope.resource_named(item);
    if (std::ranges::count(pass.clears, id) != 0)
      item.refuse(std::format("'{}' is listed twice", item.text()));
    pass.clears.push_back(id);
  }
  const bool only_clears = !pass.clears.empty() && entry.members().size() == (when ? 3 : 2);
  if (!only_clears && !read_algorithm(entry, scope, pass)) read_kernel(entry, scope, pass);
  return pass;
}

Substeps read_substeps(const Entry& entry, const Scope& scope) {
  entry.allow_only({"passes", "count"});
  const std::vector<PassEntry>& passes = scope.scene.passes;
  const Names names = names_of(passes);
  const std::vector<Entry> items = entry["passes"].items();
  if (items.empty()) entry["passes"].refuse("'substeps' needs at least one pass");
  const std::size_t first = items.front().choice(names, "pass");
  for (std::size_t next = first; const Entry& item : items) {
    const std::size_t index = item.choice(names, "pass");
    if (index != next++) {
      item.refuse(std::format(
          "'{}' does not follow '{}' in [[passes]]; substeps take consecutive passes, in order",
          names[index], names[next - 2]));
    }
    if (passes[index].when != passes[first].when)
      item.refuse(std::format("'{}' and '{}' need the same 'when'", names[first], names[index]));
    for (const Substeps& other : scope.scene.substeps) {
      if (index >= other.first_pass && index < other.first_pass + other.pass_count)
        item.refuse(std::format("'{}' is already in another [[substeps]]", names[index]));
    }
  }
  return {first, items.size(), scope.count(entry["count"], 1, most_repeats)};
}

/// Returns what a pass does to resources, in the order in which it does so.
std::vector<Touch> effects_of(const PassEntry& pass) {
  std::vector<Touch> effects;
  effects.reserve(pass.clears.size() + pass.touches.size());
  for (const ResourceId id : pass.clears) effects.push_back({id, Access::write});
  effects.insert(effects.end(), pass.touches.begin(), pass.touches.end());
  return effects;
}

/// What draw passes write is made anew each frame, and all else is state. Keeping the two apart
/// is what lets a paused scene be drawn, and a running one move between backends.
void derive_roles(const std::vector<Entry>& places, Description& scene) {
  std::map<ResourceId, std::string> first_writers;
  for (const PassEntry& pass : scene.passes) {
    for (const auto [id, access] : effects_of(pass)) {
      if (pass.when != When::draw || access == Access::read) continue;
      scene.resources[id].role = Role::output;
      first_writers.try_emplace(id, pass.name);
    }
  }
  std::set<ResourceId> written;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const bool draws = scene.passes[index].when == When::draw;
    for (const auto [id, access] : effects_of(scene.passes[index])) {
      if (access == Access::write && draws) written.insert(id);
      if (!first_writers.contains(id) || (draws && written.contains(id))) continue;
      places[index].refuse(
          std::format("the draw pass '{}' changes '{}', so it does not last between frames, and {}",
                      first_writers[id], scene.resources[id].name,
                      draws ? "a draw pass must 'write' it before any reads it, or 'clear' it"
                            : "only draw passes may use it"));
    }
  }
}

}  // namespace

void read_passes(const Entry& file, Scope& scope) {
  const std::vector<Entry> passes = file["passes"].items();
  if (passes.empty()) file["passes"].refuse("a scene needs at least one pass");
  if (passes.size() > most_passes) {
    passes[most_passes].refuse(
        std::format("the scene has {} passes, but the limit is {}", passes.size(), most_passes));
  }
  for (const Entry& entry : passes) scope.scene.passes.push_back(read_pass(entry, scope));
  for (const Entry& entry : file.items_of("substeps"))
    scope.scene.substeps.push_back(read_substeps(entry, scope));
  derive_roles(passes, scope.scene);
}

}  // namespace app::folder
