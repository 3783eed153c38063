#pragma once

#include "ui/panels/controls.hpp"
#include "ui/window/presenter.hpp"

namespace app::ui {

/// Keeps a presenter, and with it a window, that suits the running backend.
class Display {
 public:
  Display(Windows& windows, Devices& devices) : windows_(windows), devices_(devices) {}

  /// Replaces the presenter. Returns why Vulkan's frames are shown through OpenGL, if they are.
  std::string attach(Backend& backend);
  void show_title(const Configuration& running, View view);

  /// There is no presenter after attach() has failed.
  explicit operator bool() const { return presenter_ != nullptr; }
  Presenter* operator->() const { return presenter_.get(); }
  Presenter& operator*() const { return *presenter_; }

 private:
  Windows& windows_;
  Devices& devices_;
  std::unique_ptr<Presenter> presenter_;
  /// Says why the driver refused a swapchain, once it has.
  std::string swapchain_obstacle_;
};

}  // namespace app::ui
