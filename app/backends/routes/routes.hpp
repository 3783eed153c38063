#pragma once

#include "backends/backend.hpp"
#include "backends/devices.hpp"

namespace app {

enum class Api { gl, vulkan };

/// A kind of backend: one way from compute to graphics.
struct Route {
  std::string name;
  std::string summary;
  Api draws = Api::gl;
  bool cuda = false;
  /// Opens the devices and describes them. Throws, with the reason, if the route cannot work.
  DeviceTraits (*open)(Devices&) = nullptr;
  /// The plan must outlive the backend.
  std::unique_ptr<Backend> (*create)(Devices&, const Plan&, const RunOptions&) = nullptr;
};

/// In the order that the UI lists them.
const std::vector<Route>& routes();

/// The route's device. Throws Unavailable with the reason.
DeviceTraits open_route(const Route& route, Devices& devices);

/// Why the route cannot run here, if it cannot.
std::optional<std::string> obstacle_to(const Route& route, Devices& devices);

/// The route called `name`, which must work. "auto" takes the first that does, and says so.
const Route& choose_route(std::string_view name, Devices& devices);

/// Throws an InputError that lists the choices unless `name` is "auto" or a route.
void require_route_name(std::string_view name);

Route gl_cuda_route();
Route vk_cuda_route();
Route gl_glsl_route();
Route vk_glsl_route();

}  // namespace app
