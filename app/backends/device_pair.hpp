#pragma once

#include "backends/devices.hpp"
#include "scene/device_traits.hpp"

namespace app {

/// A GL device and a CUDA device that need not be one card. The user's choice names CUDA's;
/// without one, it is the card that GL is on, or else the first.
class DevicePair {
 public:
  explicit DevicePair(Devices& devices);

  [[nodiscard]] gl::Device& gl() const { return *gl_; }
  [[nodiscard]] int ordinal() const { return cuda_.ordinal; }

  /// What fits both. The class is GL's, so that scenes start at a size that it can draw.
  [[nodiscard]] DeviceTraits traits() const;

 private:
  /// Holds GL's best device where the chosen card has no GL.
  std::unique_ptr<Devices> elsewhere_;
  gl::Device* gl_ = nullptr;
  tandem::CudaDevice cuda_;
};

}  // namespace app
