#include "data/polygons.hpp"

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cstdint>
#include <format>

#include "data/batches.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

struct Corner {
  std::uint32_t index;
  glm::dvec3 position;
};

/// Returns a corner whose triangle lies inside the polygon, or else any corner.
std::size_t find_ear(const std::vector<Corner>& corners, const glm::dvec3& normal) {
  const auto turn = [&](const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::dot(glm::cross(b - a, c - b), normal);
  };
  for (std::size_t ear = 1; ear <= corners.size(); ++ear) {
    const glm::dvec3& a = corners[ear - 1].position;
    const glm::dvec3& b = corners[ear % corners.size()].position;
    const glm::dvec3& c = corners[(ear + 1) % corners.size()].position;
    const auto is_inside = [&](const Corner& other) {
      const glm::dvec3& p = other.position;
      return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
             turn(c, a, p) >= 0;
    };
    if (turn(a, b, c) > 0 && std::ranges::none_of(corners, is_inside)) return ear % corners.size();
  }
  return 1;
}

/// Writes two triangles fewer than there are corners, by ear clipping.
void clip_ears(std::vector<Corner>& corners, std::uint32_t* triangles) {
  // The search takes cubic time, so a very large polygon becomes a fan.
  constexpr std::size_t most_searched = 255;
  const bool searched = corners.size() <= most_searched;
  glm::dvec3 normal(0);
  const glm::dvec3 origin = corners.front().position;
  for (std::size_t i = 2; i < corners.size(); ++i)
    normal += glm::cross(corners[i - 1].position - origin, corners[i].position - origin);
  for (std::size_t count = corners.size(); count >= 3; --count) {
    const std::size_t ear = count == 3 ? 1 : searched ? find_ear(corners, normal) : count - 1;
    for (const std::size_t corner : {ear + count - 1, ear, ear + 1})
      *triangles++ = corners[corner % count].index;
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(ear));
  }
}

}  // namespace

void require_valid_indices(const Array& indices, std::size_t vertices) {
  // A negative index is a huge one when it is read without its sign.
  const std::size_t limit = std::min<std::size_t>(vertices, INT32_MAX);
  in_batches(indices.size(), [&](std::size_t first, std::size_t count) {
    const auto part = indices.as<std::uint32_t>().subspan(first, count);
    const auto largest = std::ranges::max(part);
    if (largest < limit) return;
    const auto place = static_cast<std::size_t>(std::ranges::find(part, largest) - part.begin());
    throw InputError(std::format(
        "a face or edge has the index {:.0f}, but there are {} vertices, numbered from 0",
        indices.at(first + place), vertices));
  });
}

Array triangulate(Polygons polygons, const Array& positions) {
  const Array& indices = polygons.corners;
  const std::vector<std::size_t>& ends = polygons.ends;
  require_valid_indices(indices, positions.shape.front());
  if (ends.empty() && indices.shape.back() == 3) return std::move(polygons.corners);
  const std::size_t count = ends.empty() ? indices.shape.front() : ends.size();
  const auto start_of = [&](std::size_t polygon) {
    return ends.empty() ? polygon * indices.shape.back() : polygon == 0 ? 0 : ends[polygon - 1];
  };
  const std::size_t axes = positions.shape.back();
  Array triangles(Scalar::u32, {indices.size() - 2 * count, 3});
  in_batches(count, [&](std::size_t first, std::size_t batch) {
    std::vector<Corner> corners;
    for (std::size_t polygon = first; polygon < first + batch; ++polygon) {
      corners.clear();
      for (std::size_t i = start_of(polygon); i < start_of(polygon + 1); ++i) {
        const std::uint32_t index = indices.as<std::uint32_t>()[i];
        corners.push_back({index,
                           {positions.at(index * axes), positions.at(index * axes + 1),
                            axes > 2 ? positions.at(index * axes + 2) : 0}});
      }
      clip_ears(corners, &triangles.as<std::uint32_t>()[3 * (start_of(polygon) - 2 * polygon)]);
    }
  });
  return triangles;
}

}  // namespace app
