#include "ui/window/wayland_surface.hpp"

#define GLFW_EXPOSE_NATIVE_WAYLAND
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <dlfcn.h>
#include <poll.h>
#include <sys/mman.h>

#include <cstdio>
#include <format>
#include <optional>
#include <system_error>

#include "support/errors.hpp"

namespace app::ui {
namespace {

/// A window counts as hidden once the compositor has not asked for a frame for this long.
constexpr auto frame_timeout = std::chrono::milliseconds(100);
/// The last reply to a frame comes when it is on the screen.
constexpr auto reply_time = std::chrono::milliseconds(40);

/// Takes a symbol from the copy of libwayland that GLFW has opened. Linking it instead would make
/// X11 systems need it too.
void* find_symbol(const char* name) {
  static void* const library = dlopen("libwayland-client.so.0", RTLD_LAZY);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw Unavailable(std::format("libwayland-client has no {}", name));
  return symbol;
}

#define WAYLAND(name) reinterpret_cast<decltype(&(name))>(find_symbol(#name))

template <class Object>
Object* require(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

void send(wl_proxy* object, std::uint32_t opcode, auto... arguments) {
  WAYLAND(wl_proxy_marshal_flags)(object, opcode, nullptr, 1, 0, arguments...);
}

/// Sends a request that creates an object. `arguments` has a null pointer in that object's place.
wl_proxy* create(wl_proxy* parent, std::uint32_t opcode, const wl_interface* type,
                 auto... arguments) {
  return require(WAYLAND(wl_proxy_marshal_flags)(parent, opcode, type, 1, 0, arguments...));
}

template <std::uint32_t Opcode>
void send_and_destroy(wl_proxy* object) {
  send(object, Opcode);
  WAYLAND(wl_proxy_destroy)(object);
}

void listen(wl_proxy* object, const void* listener, void* data) {
  auto* functions = static_cast<void (**)()>(const_cast<void*>(listener));
  if (WAYLAND(wl_proxy_add_listener)(object, functions, data) != 0)
    throw std::logic_error("the Wayland object already has a listener");
}

}  // namespace

WaylandSurface::WaylandSurface(GLFWwindow* window)
    : display_(glfwGetWaylandDisplay()),
      queue_(require(WAYLAND(wl_display_create_queue)(display_)), WAYLAND(wl_event_queue_destroy)),
      surface_(wrap(glfwGetWaylandWindow(window))) {}

/// Objects that are created through the wrapper have their events in this class's queue.
WaylandSurface::Proxy WaylandSurface::wrap(void* object) const {
  Proxy wrapper(static_cast<wl_proxy*>(require(WAYLAND(wl_proxy_create_wrapper)(object))),
                [](wl_proxy* proxy) { WAYLAND(wl_proxy_wrapper_destroy)(proxy); });
  WAYLAND(wl_proxy_set_queue)(wrapper.get(), queue_.get());
  return wrapper;
}

bool WaylandSurface::dispatch(Clock::time_point deadline) {
  if (WAYLAND(wl_display_prepare_read_queue)(display_, queue_.get()) == 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    pollfd socket{WAYLAND(wl_display_get_fd)(display_), POLLIN, 0};
    if (WAYLAND(wl_display_flush)(display_) < 0 ||
        poll(&socket, 1, static_cast<int>(std::max<std::int64_t>(left.count(), 0))) <= 0) {
      WAYLAND(wl_display_cancel_read)(display_);
      return false;
    }
    if (WAYLAND(wl_display_read_events)(display_) != 0) return false;
  }
  // GLFW closes the window if the connection is lost.
  return WAYLAND(wl_display_dispatch_queue_pending)(display_, queue_.get()) >= 0 &&
         Clock::now() < deadline;
}

bool WaylandSurface::input_is_pending() const {
  if (WAYLAND(wl_display_prepare_read)(display_) != 0) return true;
  WAYLAND(wl_display_cancel_read)(display_);
  return false;
}

void WaylandSurface::wait_for_frame_callback() {
  while (frame_callback_ && dispatch(frame_deadline_)) {
  }
}

void WaylandSurface::request_frame_callback() {
  if (frame_callback_) return;
  static constexpr wl_callback_listener listener{
      [](void* self, wl_callback* /*callback*/, std::uint32_t /*time*/) {
        static_cast<WaylandSurface*>(self)->frame_callback_.reset();
      }};
  frame_callback_ = {
      create(surface_.get(), WL_SURFACE_FRAME, WAYLAND(wl_callback_interface), nullptr),
      WAYLAND(wl_proxy_destroy)};
  listen(frame_callback_.get(), &listener, this);
  frame_deadline_ = Clock::now() + frame_timeout;
}

bool WaylandSurface::hidden() {
  dispatch(Clock::now());
  if (!frame_callback_ || Clock::now() < frame_deadline_) return false;
  WAYLAND(wl_proxy_set_queue)(frame_callback_.get(), nullptr);  // GLFW waits on the default queue.
  return true;
}

void WaylandSurface::discard_replies() {
  wait_for_frame_callback();
  const Clock::time_point deadline = Clock::now() + reply_time;
  while (!input_is_pending() && dispatch(deadline)) {
  }
}

void WaylandSurface::bind_shared_memory() {
  static constexpr wl_registry_listener listener{
      [](void* found, wl_registry* /*registry*/, std::uint32_t name, const char* type,
         std::uint32_t /*version*/) {
        if (std::string_view(type) == "wl_shm")
          *static_cast<std::optional<std::uint32_t>*>(found) = name;
      },
      [](void* /*found*/, wl_registry* /*registry*/, std::uint32_t /*name*/) {}};
  std::optional<std::uint32_t> name;
  const Proxy registry(create(wrap(display_).get(), WL_DISPLAY_GET_REGISTRY,
                              WAYLAND(wl_registry_interface), nullptr),
                       WAYLAND(wl_proxy_destroy));
  listen(registry.get(), &listener, &name);
  if (WAYLAND(wl_display_roundtrip_queue)(display_, queue_.get()) < 0 || !name)
    throw Unavailable("the Wayland compositor offers no shared memory");
  shared_memory_ = {create(registry.get(), WL_REGISTRY_BIND, WAYLAND(wl_shm_interface), *name,
                           "wl_shm", 1U, nullptr),
                    WAYLAND(wl_proxy_destroy)};
}

void WaylandSurface::present(Extent size, std::span<const std::byte> pixels) {
  if (!shared_memory_) bind_shared_memory();
  // Each frame has new memory, so none is overwritten while the compositor reads it.
  const auto close = [](std::FILE* open) { static_cast<void>(std::fclose(open)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      fdopen(memfd_create("tandem-frame", MFD_CLOEXEC), "w"));
  const std::size_t stride = std::size_t{4} * size.width;
  bool written = file != nullptr;
  for (std::size_t row = size.height; written && row-- > 0;)
    written = std::fwrite(&pixels[row * stride], stride, 1, file.get()) == 1;
  if (!written || std::fflush(file.get()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot share a frame with Wayland");

  const Proxy pool(create(shared_memory_.get(), WL_SHM_CREATE_POOL, WAYLAND(wl_shm_pool_interface),
                          nullptr, fileno(file.get()), static_cast<int>(pixels.size())),
                   send_and_destroy<WL_SHM_POOL_DESTROY>);
  Proxy buffer(create(pool.get(), WL_SHM_POOL_CREATE_BUFFER, WAYLAND(wl_buffer_interface), nullptr,
                      0, size.width, size.height, static_cast<int>(stride), WL_SHM_FORMAT_XRGB8888),
               send_and_destroy<WL_BUFFER_DESTROY>);
  send(surface_.get(), WL_SURFACE_ATTACH, buffer.get(), 0, 0);
  send(surface_.get(), WL_SURFACE_DAMAGE, 0, 0, INT32_MAX, INT32_MAX);
  send(surface_.get(), WL_SURFACE_COMMIT);
  buffer_ = std::move(buffer);
  // Without vsync, only this wait keeps frames from piling up in the connection.
  if (WAYLAND(wl_display_roundtrip_queue)(display_, queue_.get()) < 0)
    throw std::runtime_error("the connection to the Wayland compositor is lost");
}

}  // namespace app::ui
