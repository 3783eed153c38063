#pragma once

// Calls into the viewer run without Python's global interpreter lock (GIL). Otherwise a thread that
// waits for the viewer would stop all others.

#include <nanobind/nanobind.h>

#include <memory>

namespace tandem::python {

/// Releases the GIL while it lives.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();
};

/// Runs Python's signal handlers from within a WithoutGil, and throws what they raise.
void check_signals();

/// Returns a reference to the object that may be dropped without the GIL. The object is released
/// when the thread that dropped it next leaves a WithoutGil.
std::shared_ptr<const void> share(nanobind::object object);

}  // namespace tandem::python
