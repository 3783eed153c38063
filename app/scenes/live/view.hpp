#pragma once

#include <tandem/detail/viewer_protocol.hpp>

#include <memory>

#include "plan/camera.hpp"
#include "scenes/view/scene.hpp"

namespace app::live {

namespace protocol = tandem::detail::protocol;

/// Says which part of a tandem::Picture its view shows. Places count pixels from the top left.
struct PictureCamera {
  double zoom = 1;
  /// This is a share of the picture's size, so that it survives a change of that.
  glm::dvec2 center{0.5};

  /// Returns the picture's pixels in one of the view's. At a zoom of 1, the picture just fits.
  [[nodiscard]] double scale(glm::dvec2 view, glm::dvec2 picture) const;
  [[nodiscard]] glm::dvec2 to_picture(glm::dvec2 place, glm::dvec2 view, glm::dvec2 picture) const;
  void pan(glm::dvec2 distance, glm::dvec2 view, glm::dvec2 picture);
  /// Keeps what is under `cursor` in place.
  void zoom_at(glm::dvec2 cursor, double notches, glm::dvec2 view, glm::dvec2 picture);
};

/// What may change from one frame to the next with no change of plan.
struct Style {
  struct Colors {
    std::optional<std::array<double, 2>> range;
    std::string color_map;
  };

  /// Where the user has chosen nothing, the job's choice counts, and then the data decide.
  Colors from_job;
  Colors from_user;
  bool logarithmic = false;
  /// The value at a volume's isosurface.
  std::optional<double> level;
  /// Views that name the same camera share it.
  std::shared_ptr<Camera> camera;
  std::string camera_name;
  PictureCamera picture_camera;

  [[nodiscard]] std::optional<std::array<double, 2>> range() const {
    return from_user.range ? from_user.range : from_job.range;
  }
  [[nodiscard]] const std::string& color_map() const {
    return from_user.color_map.empty() ? from_job.color_map : from_user.color_map;
  }
};

/// All that a plan needs to know about the arrays of one view.
struct Description {
  struct Part {
    Scalar scalar = Scalar::f32;
    ArrayShape shape;

    bool operator==(const Part&) const = default;
    [[nodiscard]] std::size_t bytes() const { return element_count(shape) * size_of(scalar); }
  };

  std::array<std::optional<Part>, tandem::detail::protocol::part_count> parts;
  std::optional<tandem::ViewKind> kind;
  tandem::ElementType original_type = tandem::ElementType::float32;
  bool is_picture = false;
  /// If there is one, it is subtracted from each position.
  std::vector<double> origin;

  static Description of(const tandem::detail::protocol::Contents& contents);

  bool operator==(const Description&) const = default;
  [[nodiscard]] ArrayShape shape() const { return parts[0].value_or(Part{}).shape; }
  /// Tells whether there is nothing to draw.
  [[nodiscard]] bool is_empty() const;
  /// Returns words such as "(64, 48) float32".
  [[nodiscard]] std::string shape_and_type() const;
};

/// One of the job's named views.
struct View {
  std::size_t index = 0;
  std::string name;
  std::optional<Description> description;
  /// Says why the latest array is not shown, if it was refused.
  std::string problem;
  /// This stops at 2. A title then leaves the shape out, since each new title needs a new plan.
  unsigned shape_changes = 0;
  std::shared_ptr<Style> style = std::make_shared<Style>();

  [[nodiscard]] bool is_picture() const { return description && description->is_picture; }
  /// Returns nothing if the view shows only its title. Throws an InputError if the shape has no
  /// reading.
  [[nodiscard]] std::optional<view::Subject> subject() const;
  [[nodiscard]] std::string title() const;
  /// Returns the name of the resource that holds a part.
  [[nodiscard]] std::string buffer_name(std::size_t part) const;
};

/// Returns the camera that each of this many views starts with.
Camera first_camera(std::size_t views = 1);

}  // namespace app::live
