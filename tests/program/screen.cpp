#include "program/screen.hpp"

#include <memory>
#include <stdexcept>

// Last, since X defines macros such as None and Bool.
#include <X11/Xutil.h>

namespace app {

Screenshot read_screen(const std::string& display) {
  const std::unique_ptr<Display, int (*)(Display*)> connection(XOpenDisplay(display.c_str()),
                                                               XCloseDisplay);
  if (!connection) throw std::runtime_error("cannot open the display " + display);
  const int width = XDisplayWidth(connection.get(), 0);
  const int height = XDisplayHeight(connection.get(), 0);
  const std::unique_ptr<XImage, int (*)(XImage*)> image(
      XGetImage(connection.get(), XRootWindow(connection.get(), 0), 0, 0, width, height, AllPlanes,
                ZPixmap),
      [](XImage* done) { return XDestroyImage(done); });
  if (!image || image->bits_per_pixel != 32)
    throw std::runtime_error("cannot read 32-bit pixels from the display " + display);

  Screenshot screen{static_cast<std::size_t>(width), static_cast<std::size_t>(height), {}};
  screen.greens.resize(screen.width * screen.height);
  for (std::size_t pixel = 0; std::uint8_t& green : screen.greens)
    green = static_cast<std::uint8_t>(image->data[4 * pixel++ + 1]);
  return screen;
}

}  // namespace app
