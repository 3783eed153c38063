#include <algorithm>
#include <climits>
#include <format>

#include "scenes/draws/color_scale.hpp"
#include "scenes/draws/space.hpp"

namespace app::draws {
namespace {

/// Returns the path of a source that puts the user's shader, if there is one, after the built-in
/// one.
std::string shader_with(Plan& plan, const std::string& built_in, const std::string& users) {
  if (users.empty()) return built_in;
  std::string path = users + ".wrapped";
  plan.sources[path] = std::format("#include \"{}\"\n#include \"{}\"\n", built_in,
                                   std::filesystem::path(users).filename().string());
  return path;
}

std::optional<Values> indices_of(const Plan& plan, const Mesh& mesh, unsigned corners) {
  if (!mesh.indices) return std::nullopt;
  Values indices = resolve(plan, *mesh.indices);
  if (indices.scalar != Scalar::u32 && indices.scalar != Scalar::i32 &&
      indices.scalar != Scalar::u8)
    refuse(plan, indices, "must hold integers to be used as indices");
  // Triangles in vectors of four leave the last channel unused.
  if (corners == 3) indices.channels = std::min(indices.channels, 3U);
  return indices;
}

}  // namespace

void add_mesh(Space& space, const Mesh& mesh) {
  Canvas& canvas = space.canvas;
  Plan& plan = canvas.plan;
  const unsigned corners = mesh.primitive == Primitive::lines ? 2 : 3;
  const Values positions = positions_of(plan, mesh.positions);
  const std::size_t vertices = element_count(positions.shape);
  const std::optional<Values> indices = indices_of(plan, mesh, corners);
  const std::size_t primitives =
      (indices ? element_count(indices->shape) * indices->channels : vertices) / corners;
  const std::size_t drawn_vertices = primitives * (corners == 2 ? 6 : 3);
  if (primitives == 0 || drawn_vertices > INT_MAX) {
    refuse(plan, indices.value_or(positions),
           std::format("makes {} {}, but from 1 to {} can be drawn", primitives,
                       corners == 2 ? "lines" : "triangles", INT_MAX / (corners == 2 ? 6 : 3)));
  }
  const float usual_width = std::max(1.5F, static_cast<float>(canvas.layout.content.height) / 720);
  const auto bind_primitives = [&](PassBuilder& pass) -> PassBuilder& {
    bind_values(plan, pass, "drawn_positions", positions);
    if (indices) bind_values(plan, pass, "drawn_indices", *indices);
    return pass.constant("INDEXED", indices.has_value())
        .argument("vertex_count", static_cast<unsigned>(vertices))
        .argument("line_width", [width = mesh.width, usual_width](const FrameInput& input) {
          return std::clamp(width.at(input, usual_width), 0.0F, 64.0F);
        });
  };

  const Shaders& own = mesh.shaders;
  // Kernels cannot tell where a user's vertex shader moves the vertices.
  if (space.cover && own.vertex.empty()) {
    PassBuilder cover = space.kernel("cover");
    space.add_cover(bind_primitives(cover), corners, static_cast<unsigned>(primitives));
  }

  PassBuilder pass = space.shaders(corners == 2 ? "lines" : "triangles", space.samples);
  bind_primitives(pass)
      .constant("CORNERS", corners)
      .constant("HAS_NORMALS", mesh.normals.has_value())
      .constant("USER_VERTEX", !own.vertex.empty())
      .constant("USER_FRAGMENT", !own.fragment.empty());
  const glm::vec3 usual_color =
      corners == 2 ? glm::vec3(0.8F, 0.84F, 0.9F) : glm::vec3(0.55F, 0.72F, 0.92F);
  add_coloring(canvas, mesh.coloring, vertices, usual_color)(pass);
  if (mesh.normals) {
    const Values normals = resolve(plan, *mesh.normals);
    if (element_count(normals.shape) != vertices || normals.channels < 3)
      refuse(
          plan, normals,
          std::format("must hold a normal of 3 or 4 channels for each of {} vertices", vertices));
    bind_values(plan, pass, "drawn_normals", normals);
  }
  for (const Binding& binding : own.bindings) pass.bind(binding);
  for (const auto& [declared, value] : own.arguments) pass.argument(declared, value);
  canvas.draw(pass,
              space.drawing(false, shader_with(plan, "shaders/draw/mesh.vert", own.vertex),
                            shader_with(plan, "shaders/draw/mesh.frag", own.fragment)),
              static_cast<unsigned>(drawn_vertices));
}

}  // namespace app::draws
