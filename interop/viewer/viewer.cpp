#include <tandem/viewer.hpp>

#include "core/fail.hpp"
#include "painter.hpp"
#include "window.hpp"

namespace tandem {
namespace {

using viewer::PixelType;
using viewer::Point;
using viewer::Window;

/// Checks the description, and returns the pitch that it means.
std::size_t pitch_of(const void* pixels, const PixelType& type, const Picture& picture) {
  if (pixels == nullptr || picture.width <= 0 || picture.height <= 0)
    detail::fail(ErrorCode::invalid_argument,
                 "show() needs pixels, and a width and height above 0");
  const std::size_t row = static_cast<std::size_t>(picture.width) * type.size;
  if (picture.pitch != 0 && picture.pitch < row) {
    detail::fail(ErrorCode::invalid_argument,
                 "a pitch of {} is less than a row's {} bytes: give it in bytes, not pixels",
                 picture.pitch, row);
  }
  if (!std::isfinite(picture.high - picture.low) || picture.high == picture.low)
    detail::fail(ErrorCode::invalid_argument, "the range needs a finite low and high that differ");
  return std::max(picture.pitch, row);
}

std::string describe(const std::optional<Probe>& probe) {
  if (!probe) return {};
  std::string text = std::format("  ({}, {}) =", probe->x, probe->y);
  for (const float value : std::span(probe->value).first(static_cast<std::size_t>(probe->channels)))
    text += std::format(" {}", value);
  return text;
}

}  // namespace

class Viewer::Implementation {
 public:
  Implementation(const std::string& title, const ViewerOptions& options) : window_(title, options) {
    const Window::Current current(window_);
    painter_ = std::make_unique<viewer::Painter>();
  }

  ~Implementation() {
    const Window::Current current(window_);
    canvas_.reset();
  }

  bool show(const void* pixels, const PixelType& type, const Picture& picture) {
    const std::size_t pitch = pitch_of(pixels, type, picture);
    if (!window_.handle_events(size_of(picture), false)) return false;
    const Window::Current current(window_);
    if (!canvas_ || !canvas_->fits(type, picture))
      canvas_ = std::make_unique<viewer::Canvas>(type, picture.width, picture.height);
    picture_ = picture;
    through_host = canvas_->fill(pixels, pitch, picture.stream);
    draw();
    return true;
  }

  void wait() {
    if (!canvas_) detail::fail(ErrorCode::invalid_argument, "call show() before wait()");
    while (window_.handle_events(size_of(picture_), true)) {
      const Window::Current current(window_);
      draw();
    }
  }

  std::optional<Probe> probe;
  bool through_host = false;

 private:
  static Point size_of(const Picture& picture) {
    return {static_cast<double>(picture.width), static_cast<double>(picture.height)};
  }

  void draw() {
    painter_->draw(*canvas_, picture_, window_.view(), window_.size());
    window_.present();
    probe.reset();
    if (const std::optional<Point> cursor = window_.cursor()) {
      const Point at = window_.view().to_picture(*cursor);
      if (at.x >= 0 && at.y >= 0 && at.x < picture_.width && at.y < picture_.height)
        probe = canvas_->read(static_cast<int>(at.x), static_cast<int>(at.y));
    }
    window_.annotate(describe(probe));
  }

  Window window_;
  std::unique_ptr<viewer::Painter> painter_;
  std::unique_ptr<viewer::Canvas> canvas_;
  Picture picture_;
};

Viewer::Viewer(const std::string& title, const ViewerOptions& options)
    : implementation_(std::make_unique<Implementation>(title, options)) {}

Viewer::~Viewer() = default;

bool Viewer::show(const uchar4* pixels, const Picture& picture) {
  return implementation_->show(pixels, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, 4}, picture);
}

bool Viewer::show(const float4* pixels, const Picture& picture) {
  return implementation_->show(pixels, {GL_RGBA32F, GL_RGBA, GL_FLOAT, 4, 16}, picture);
}

bool Viewer::show(const float* pixels, const Picture& picture) {
  return implementation_->show(pixels, {GL_R32F, GL_RED, GL_FLOAT, 1, 4}, picture);
}

void Viewer::wait() { implementation_->wait(); }

std::optional<Probe> Viewer::probe() const { return implementation_->probe; }

bool Viewer::copies_through_host() const { return implementation_->through_host; }

}  // namespace tandem
