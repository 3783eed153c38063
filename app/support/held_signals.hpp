#pragma once

namespace app {

/// While any of these lives, on any thread, Ctrl-C and other requests to end the process wait. When
/// the last one goes, they have their usual effect. Masks would not do, since drivers start
/// threads.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  [[nodiscard]] static bool any_waiting();
};

}  // namespace app
