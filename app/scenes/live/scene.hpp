#pragma once

#include "scenes/draws/draws.hpp"
#include "scenes/live/view.hpp"

namespace app::live {

/// Records the frames of a plan that shows views, and answers questions about them.
struct Passes {
  /// Copies one element of an image into `result`, as a vec4.
  struct Probe {
    ResourceId result = 0;
    view::Reading reading;
    std::function<void(const FrameInput&, Frame&, std::size_t element)> record;
  };

  draws::Picture picture;
  /// The keys are the indices of the views that show images.
  std::map<std::size_t, Probe> probes;
};

/// Returns null unless the plan is that of a ViewsScene, and no tool has replaced its recorder.
const Passes* passes_of(const Plan& plan);

/// Returns the resource with this name, if the plan has one.
std::optional<ResourceId> find_resource(const Plan& plan, std::string_view name);

/// Holds the least number of elements for some of a plan's buffers, by name.
using Capacities = std::map<std::string, std::size_t, std::less<>>;

/// One version of the scene that shows a job's views. Its inputs are named by View::buffer_name().
class ViewsScene {
 public:
  /// With `true_shapes`, inputs have their arrays' own shapes, and so never have room to spare.
  explicit ViewsScene(std::vector<View> views = {}, Capacities capacities = {},
                      bool true_shapes = false);
  ViewsScene(const ViewsScene&) = delete;
  ViewsScene& operator=(const ViewsScene&) = delete;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] bool has_true_shapes() const { return true_shapes_; }

  /// Has `running`, a plan of this scene, draw other views, if they need the same passes and fit
  /// its buffers. Otherwise it returns the capacities for a new version, in which buffers that have
  /// grown have room to grow further.
  [[nodiscard]] std::optional<Capacities> try_to_reuse(const Plan& running, const Setup& setup,
                                                       const std::vector<View>& views);

 private:
  [[nodiscard]] Plan plan(const Setup& setup) const;

  std::vector<View> views_;
  Capacities capacities_;
  bool true_shapes_;
  Scene scene_;
};

/// Returns the scene whose picture is nothing but the image of this view, without its alpha, when
/// it is drawn at the image's own size.
Scene image_scene(View view);

}  // namespace app::live
