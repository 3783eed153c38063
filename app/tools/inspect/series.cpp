#include "tools/inspect/series.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "data/struct_type.hpp"

namespace app {
namespace {

/// Returns the suffixes of the channels of a vector, or of an array of `length` vectors.
std::vector<std::string> channel_names(Kind kind, unsigned channels, unsigned length) {
  std::vector<std::string> names;
  for (unsigned i = 0; i < channels * std::max(length, 1U); ++i) {
    std::string& name = names.emplace_back(length == 0 ? "" : std::format("[{}]", i / channels));
    if (channels > 1) name += {'.', (kind == Kind::image ? "rgba" : "xyzw")[i % channels]};
  }
  if (names.size() == 1) names.clear();
  return names;
}

Size3 size_of_resource(const Resource& resource) {
  std::array sides{1U, 1U, 1U};
  for (std::size_t axis = 0; axis < resource.shape.size(); ++axis) {
    sides.at(std::min<std::size_t>(axis, 2)) *=
        static_cast<unsigned>(resource.shape[resource.shape.size() - 1 - axis]);
  }
  return {sides[0], sides[1], sides[2]};
}

/// A short last axis is taken to be the channels.
Resource with_true_shape(Resource resource, const ArrayShapes& shapes) {
  const auto found = shapes.find(resource.name);
  if (found == shapes.end() || resource.array_shape() != ArrayShape{element_count(found->second)})
    return resource;
  resource.shape = found->second;
  if (resource.shape.size() > 1 && resource.shape.back() <= 4) {
    resource.format.channels = static_cast<unsigned>(resource.shape.back());
    resource.shape.pop_back();
  }
  return resource;
}

}  // namespace

Series Series::part(unsigned first, unsigned count) const {
  if (count == channels) return *this;
  Series some = *this;
  some.name += channel_names.at(first);
  some.first_channel += first;
  some.channels = count;
  const auto names = std::span(channel_names).subspan(first, count == 1 ? 0 : count);
  some.channel_names.assign(names.begin(), names.end());
  return some;
}

std::string Series::describe_size() const {
  if (size.z > 1) return std::format("{} × {} × {}", size.x, size.y, size.z);
  return size.y > 1 ? std::format("{} × {}", size.x, size.y) : std::to_string(size.x);
}

std::string Series::describe_element(std::size_t element) const {
  const std::size_t row = element / size.x;
  if (size.z > 1) return std::format("[{}, {}, {}]", element % size.x, row % size.y, row / size.y);
  return size.y > 1 ? std::format("[{}, {}]", element % size.x, row) : std::format("[{}]", element);
}

std::string Series::exact_text(double value) const {
  if (std::isnan(value)) return "NaN";
  if (!is_float(scalar)) return std::format("{:.0f}", value);
  return scalar == Scalar::f64 ? std::format("{}", value)
                               : std::format("{}", static_cast<float>(value));
}

std::vector<Series> list_series(const Plan& plan, const ArrayShapes& shapes) {
  std::vector<Series> all;
  for (ResourceId id = 0; id < plan.resources.size(); ++id) {
    const Resource resource = with_true_shape(plan.resources[id], shapes);
    const bool spare = resource.role == Role::scratch && resource.name.starts_with("next_");
    const bool internal = resource.name.starts_with("tandem_");
    if (spare || (internal && id != plan.display)) continue;
    const ElementFormat format = resource.format;
    const auto add = [&](const std::string& name, const StructField& field) {
      const auto in_numbers = [&](std::size_t bytes) {
        return static_cast<unsigned>(bytes / size_of(field.scalar));
      };
      all.push_back({id, name,
                     type_name(resource.kind, {field.scalar, field.channels}) +
                         (field.length == 0 ? "" : std::format("[{}]", field.length)),
                     field.scalar, in_numbers(field.offset), static_cast<unsigned>(field.values()),
                     in_numbers(format.bytes()), size_of_resource(resource),
                     channel_names(resource.kind, field.channels, field.length)});
    };
    if (format.structure == nullptr) {
      add(internal ? "displayed picture" : resource.name,
          {.scalar = format.scalar, .channels = format.channels});
      continue;
    }
    for (const StructField& field : format.structure->fields)
      add(resource.name + '.' + field.name, field);
  }
  std::ranges::stable_partition(
      all, [&](const Series& each) { return plan.resources[each.resource].role != Role::scratch; });
  return all;
}

std::optional<Series> find_series(const std::vector<Series>& all, std::string_view name) {
  for (const Series& series : all) {
    if (name == series.name) return series;
    if (!name.starts_with(series.name)) continue;
    const auto found = std::ranges::find(series.channel_names, name.substr(series.name.size()));
    if (found != series.channel_names.end())
      return series.part(static_cast<unsigned>(found - series.channel_names.begin()));
  }
  return std::nullopt;
}

}  // namespace app
