#include "scenes/live/view.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "scenes/draws/draws.hpp"
#include "scenes/view/precision.hpp"
#include "support/errors.hpp"

namespace app::live {
namespace {

using tandem::ElementType;

/// These are in the order of ElementType.
constexpr std::array type_names{"bool",     "int8",    "uint8",  "int16",  "uint16",
                                "int32",    "uint32",  "int64",  "uint64", "float16",
                                "bfloat16", "float32", "float64"};

Scalar scalar_of(ElementType type) {
  switch (type) {
    case ElementType::uint8: return Scalar::u8;
    case ElementType::int32: return Scalar::i32;
    case ElementType::uint32: return Scalar::u32;
    case ElementType::float16: return Scalar::f16;
    case ElementType::float64: return Scalar::f64;
    default: return Scalar::f32;
  }
}

}  // namespace

double PictureCamera::scale(glm::dvec2 view, glm::dvec2 picture) const {
  return std::max(picture.x / view.x, picture.y / view.y) / zoom;
}

glm::dvec2 PictureCamera::to_picture(glm::dvec2 place, glm::dvec2 view, glm::dvec2 picture) const {
  return center * picture + (place - view / 2.0) * scale(view, picture);
}

void PictureCamera::pan(glm::dvec2 distance, glm::dvec2 view, glm::dvec2 picture) {
  center -= distance * scale(view, picture) / picture;
}

void PictureCamera::zoom_at(glm::dvec2 cursor, double notches, glm::dvec2 view,
                            glm::dvec2 picture) {
  pan(view / 2.0 - cursor, view, picture);
  zoom = std::clamp(zoom * std::pow(1.25, notches), 1.0 / 16, 16384.0);
  pan(cursor - view / 2.0, view, picture);
}

Description Description::of(const protocol::Contents& contents) {
  Description description{.kind = contents.kind,
                          .original_type = contents.parts[protocol::values].original_type,
                          .is_picture = contents.is_picture};
  for (std::size_t part = 0; part < protocol::part_count; ++part) {
    const protocol::PartInfo& info = contents.parts[part];
    const auto axes = std::min<std::size_t>(info.axes, info.shape.size());
    if (info.present)
      description.parts[part] = {scalar_of(info.type),
                                 {info.shape.data(), info.shape.data() + axes}};
  }
  return description;
}

bool Description::is_empty() const {
  return !parts[protocol::values] ||
         std::ranges::any_of(parts, [](const auto& part) { return part && part->bytes() == 0; });
}

std::string Description::shape_and_type() const {
  return to_string(shape()) + ' ' + type_names.at(static_cast<std::size_t>(original_type));
}

std::string View::buffer_name(std::size_t part) const {
  constexpr std::array suffixes{"", ", colors", ", faces"};
  return std::format("{}. {}{}", index + 1, name, suffixes.at(part));
}

std::optional<view::Subject> View::subject() const {
  if (!description || description->is_empty() || !problem.empty()) return std::nullopt;
  const auto buffer = [&](protocol::Part part) -> std::optional<view::Buffer> {
    const std::optional<Description::Part>& array = description->parts[part];
    if (!array) return std::nullopt;
    return view::Buffer{buffer_name(part), array->scalar, array->shape};
  };
  view::Reading reading = view::read_shape(description->shape(), description->kind);
  // A batch of one image is that image.
  if (reading.kind == view::ViewKind::image && reading.shape.size() == 3 && reading.shape[0] == 1)
    reading.shape.erase(reading.shape.begin());
  return view::Subject{.reading = std::move(reading),
                       .values = buffer(protocol::values).value_or(view::Buffer{}),
                       .colors = buffer(protocol::colors),
                       .indices = buffer(protocol::faces)};
}

std::string View::title() const {
  if (!problem.empty()) return name + ": cannot be shown";
  if (!description) return name;
  const std::optional<view::Subject> shown = subject();
  const std::string reading = name + ": " + (shown ? shown->reading.description() : "empty") +
                              view::describe_offsets(description->origin);
  return shape_changes < 2 ? reading + ", " + description->shape_and_type() : reading;
}

Camera first_camera(std::size_t views) {
  return draws::first_camera(std::vector<draws::View>(views));
}

}  // namespace app::live
