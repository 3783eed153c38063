#include "ui/start.hpp"

#include <format>

#include "ui/panels.hpp"
#include "ui/theme.hpp"

namespace app::ui {

constexpr Extent panels{static_cast<unsigned>(sidebar_width * font_size),
                        static_cast<unsigned>(status_height * font_size)};

Extent with_panels(Extent picture) {
  return {picture.width + panels.width, picture.height + panels.height};
}

Extent first_picture_size(const Geometry& geometry) {
  const Extent remembered{static_cast<unsigned>(geometry.width),
                          static_cast<unsigned>(geometry.height)};
  const Extent window =
      fit_to_screen(geometry.width > 0 && geometry.height > 0 ? remembered : Extent{1440, 810});
  constexpr unsigned smallest = 200;
  return {std::max(window.width, panels.width + smallest) - panels.width,
          std::max(window.height, panels.height + smallest) - panels.height};
}

Configuration first_configuration(const Start& start, Devices& devices, Continuity& continuity) {
  const Scene* scene = start.request.scene;
  const auto last = std::ranges::find(routes(), start.session.settings.backend, &Route::name);
  const Route* route = nullptr;
  if (start.backend.empty() && last != routes().end()) {
    const auto obstacle = obstacle_to(*last, devices, scene);
    std::cerr << (obstacle ? std::format("tandem: not {} as last time: {}\n", last->name, *obstacle)
                           : std::format("tandem: using {}, as last time\n", last->name));
    if (!obstacle) route = &*last;
  }
  if (route == nullptr)
    route = &choose_route(start.backend.empty() ? "auto" : start.backend, devices, scene);
  if (!start.backend.empty()) continuity.choose(start.backend == "auto" ? "" : start.backend);

  Configuration first = configure(start.request, *route, devices);
  first.options.timed = true;
  first.options.outlives_strays = true;
  continuity.follow(first, open_route(*route, devices).device_class);
  return first;
}

}  // namespace app::ui
