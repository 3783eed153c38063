#include "scenes/user/scope.hpp"

#include <cctype>
#include <climits>

#include "support/suggestion.hpp"
#include "support/text.hpp"

namespace app::folder {
namespace {

/// Words that a scene might well choose as a name, but that C++, GLSL or the dialect has taken.
/// Rarer ones are found when a kernel fails to compile.
constexpr std::string_view taken_words =
    " active attribute auto bool break buffer case centroid class common const continue default "
    "delete discard do double else enum external false filter fixed flat float for half if in "
    "inline input int interface invariant layout long main new operator out output "
    "partition patch precise precision private public register resource return run sample shared "
    "short signed smooth static struct switch template this true uint uniform union unsigned "
    "varying void volatile while ";

}  // namespace

bool is_identifier(std::string_view name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && name[0] >= 'a' && name[0] <= 'z' && std::ranges::all_of(name, allowed) &&
         name.find("__") == std::string::npos;
}

void require_identifier(const Entry& place, const std::string& name) {
  if (!is_identifier(name)) {
    place.refuse(std::format(
        "'{}' cannot be a name: start with a to z, then use letters, digits and single _", name));
  }
  if (name.starts_with("gl_") || name.starts_with("tandem_"))
    place.refuse(std::format("'{}' starts with a reserved prefix; choose another name", name));
}

std::vector<Entry> axes_of(const Entry& entry) {
  std::vector<Entry> axes = entry.items();
  if (axes.empty() || axes.size() > 3)
    entry.refuse(std::format("'{}' must have 1 to 3 axes, not {}", entry.key(), axes.size()));
  return axes;
}

void Scope::claim(const Entry& place, const std::string& name) {
  require_identifier(place, name);
  if (name == "viewport" ||
      (!only_cuda && taken_words.find(' ' + name + ' ') != std::string_view::npos))
    place.refuse(std::format("'{}' is reserved in CUDA, GLSL or Tandem; choose another", name));
  if (!scene.declarations.try_emplace(name, place.location()).second)
    place.refuse(std::format("the name '{}' is already in use; choose another", name));
}

void Scope::offer(const Entry& place, Value value) {
  claim(place, value.name);
  for (const Constant& constant : value.constants) claim(place, constant.name);
  values_.push_back(std::move(value));
}

const Value& Scope::value_named(const Entry& entry) const {
  return values_[entry.choice(names_of(values_), "argument")];
}

ResourceId Scope::resource_named(const Entry& entry) const {
  return entry.choice(names_of(scene.resources), "buffer or image");
}

/// An expression can name int parameters, and the sides of resources that are already declared.
Expression Scope::operand(const std::string& name) const {
  Names choices;
  for (const Parameter& parameter : scene.parameters) {
    if (parameter.values == Values::integer) choices.push_back(parameter.name);
    if (parameter.name != name) continue;
    if (parameter.values == Values::integer) return Expression::parameter(name);
    throw InputError(std::format("'{}' needs type = \"int\" to be used in a size or count", name));
  }
  for (const ResourceEntry& resource : scene.resources) {
    if (resource.name == name)
      throw InputError(std::format("'{0}' is not a number; its length is {0}_count", name));
    const Names sides = names_of(size_values(resource.name, 0));
    const auto side = static_cast<std::size_t>(std::ranges::find(sides, name) - sides.begin());
    if (side == sides.size()) continue;
    const std::vector<Expression>& axes = resource.size.axes;
    if (axes.empty())
      throw InputError(
          std::format("'{}' follows the viewport, which expressions cannot use", name));
    if (name.ends_with("_count")) return Expression::product(axes);
    return side < axes.size() ? axes[side] : Expression();
  }
  throw InputError(unknown_word("int parameter", name, choices));
}

Expression Scope::count(const Entry& entry, unsigned least, unsigned most) const {
  const Expression::Use use{entry.location(), entry.key(), least, most};
  if (!entry.is_text()) return Expression(entry.whole(least, most)).used_as(use);
  const std::string text = entry.text();
  const auto alone = std::ranges::find(scene.parameters, text, &Parameter::name);
  if (alone != scene.parameters.end() &&
      (alone->values != Values::integer || alone->min < least || alone->max > most)) {
    entry.refuse(std::format("as '{}', '{}' needs type = \"int\" and a range within {} to {}",
                             entry.key(), text, least, most));
  }
  const auto lookup = [&](const std::string& name) { return operand(name); };
  return entry.locate_errors([&] { return Expression::parse(text, lookup).used_as(use); });
}

Size Scope::size(const Entry& entry) const {
  if (entry.is_text() && is_identifier(entry.text())) {
    const std::string name = entry.text();
    if (name == "viewport") return {};
    const auto resource = std::ranges::find(scene.resources, name, &ResourceEntry::name);
    if (resource != scene.resources.end()) return resource->size;
    if (!scene.declarations.contains(name)) {
      Names choices = names_of(scene.resources);
      std::ranges::copy(names_of(scene.parameters), std::back_inserter(choices));
      choices.emplace_back("viewport");
      entry.refuse(unknown_word("size", name, choices));
    }
  }
  Size found;
  for (const Entry& axis : axes_of(entry)) found.axes.push_back(count(axis, 1, INT_MAX));
  return found;
}

std::string Scope::source(const Entry& table, std::string_view key) {
  const auto entry = table.find(key);
  if (!entry) return {};
  const std::filesystem::path path = scene.folder / entry->text();
  return entry->locate_errors([&] { return files.read_source(path, scene.sources); });
}

}  // namespace app::folder
