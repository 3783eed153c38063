#include "scenes/draws/values.hpp"

#include <algorithm>
#include <format>

#include "support/errors.hpp"

namespace app::draws {
namespace {

/// Kernels count numbers and words in 32 bits, and need some room to round counts up.
constexpr std::size_t most_numbers = 4'000'000'000;

void bind_any(const Plan& plan, PassBuilder& pass, const std::string& name, const Values& values) {
  const Resource& resource = plan.resources[values.resource];
  const ElementFormat format = resource.format;
  const bool buffer = resource.kind == Kind::buffer;
  // One wide load is faster than a load for each channel.
  const bool vectors = buffer && format.is_plain() && format.scalar == Scalar::f32 &&
                       format.channels > 1 && values.scalar == Scalar::f32 && !values.planar &&
                       values.stride == format.channels &&
                       values.offset + values.channels <= format.channels;
  pass.bind({.name = name, .resource = values.resource, .as_words = buffer && !vectors})
      .constant(name + "_VECTORS", vectors)
      .constant(name + "_TYPE", static_cast<int>(values.scalar.value_or(format.scalar)))
      .constant(name + "_CHANNELS", values.channels)
      .constant(name + "_OFFSET", static_cast<std::int64_t>(values.offset))
      .constant(name + "_STRIDE", values.stride)
      .constant(name + "_MAGNITUDE", values.magnitude);
}

}  // namespace

void refuse(const Plan& plan, const Values& values, std::string_view why) {
  throw InputError(std::format("'{}' {}", plan.resources.at(values.resource).name, why));
}

Values resolve(const Plan& plan, Values values) {
  const Resource& resource = plan.resources.at(values.resource);
  const ElementFormat format = resource.format;
  const bool image = resource.kind == Kind::image;
  if (values.shape.empty() || image) values.shape = resource.shape;
  const Scalar scalar = image ? format.scalar : values.scalar.value_or(format.scalar);
  values.scalar = scalar;
  const auto per_element = static_cast<unsigned>(format.bytes() / size_of(scalar));
  if (values.channels == 0) values.channels = format.channels;
  if (values.stride == 0)
    values.stride = values.planar ? 1 : format.channels > 1 ? per_element : values.channels;
  if (values.channels > 4)
    refuse(plan, values,
           std::format("has {} channels, but at most 4 can be drawn", values.channels));

  const std::size_t count = element_count(values.shape);
  if (count == 0) refuse(plan, values, "is empty");
  const std::size_t end =
      values.offset + (values.planar ? (count * values.channels - 1) * values.stride + 1
                                     : (count - 1) * values.stride + values.channels);
  if (image ? values.offset + values.channels > format.channels
            : end * size_of(scalar) > resource.bytes())
    refuse(plan, values, "is smaller than what is drawn from it");
  if (const std::size_t numbers = image ? count : std::max(end, end * size_of(scalar) / 4);
      numbers > most_numbers) {
    refuse(plan, values,
           std::format("has {} numbers, but at most {} can be drawn", numbers, most_numbers));
  }
  return values;
}

Size3 sides_of(const Values& values) {
  const ArrayShape& shape = values.shape;
  const std::size_t width = shape.back();
  const std::size_t height = shape.size() > 1 ? shape[shape.size() - 2] : 1;
  return {static_cast<unsigned>(width), static_cast<unsigned>(height),
          static_cast<unsigned>(element_count(shape) / (width * height))};
}

void bind_values(const Plan& plan, PassBuilder& pass, const std::string& name,
                 const Values& values) {
  if (plan.resources[values.resource].kind != Kind::buffer || values.planar)
    refuse(plan, values, "must be a buffer with one element for each point or vertex");
  bind_any(plan, pass, name, values);
}

void bind_cells(const Plan& plan, PassBuilder& pass, const Values& values) {
  const bool image = plan.resources[values.resource].kind == Kind::image;
  const Size3 sides = sides_of(values);
  bind_any(plan, pass, "cells", values);
  pass.constant("cells_IMAGE_AXES", image ? std::ssize(values.shape) : 0)
      .constant("cells_PLANES", values.planar ? values.channels : 1)
      .argument("cells_x", sides.x)
      .argument("cells_y", sides.y)
      .argument("cells_z", sides.z);
}

}  // namespace app::draws
