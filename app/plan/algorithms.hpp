#pragma once

// Scan, sort and reduce for any plan. No block waits for another, and the order of a sum depends
// only on the length and the device, so results repeat bit for bit.

#include "plan/frame.hpp"

namespace app {

/// The dispatches of an algorithm, in order.
struct Algorithm {
  struct Step {
    KernelId kernel = 0;
    unsigned blocks = 1;
    std::vector<ArgumentValue> arguments;
    std::vector<ResourceId> bound;
  };
  std::vector<Step> steps;

  void record(Frame& frame) const {
    for (const Step& step : steps)
      frame.dispatch(step.kernel, {step.blocks}, step.arguments, step.bound);
  }
};

enum class ReduceOp { sum, min, max };

// Each function adds kernels and scratch buffers whose names begin with `label`. It throws an
// InputError if a resource's type or length does not suit it.

/// Writes the sum of all earlier elements of `from` to each element of `to`, which may be the same
/// buffer. Any further elements of `to` get the total.
Algorithm add_scan(Plan& plan, const DeviceTraits& device, const std::string& label,
                   ResourceId from, ResourceId to);

/// Combines a buffer or image into the first element of `to`. A minimum or maximum ignores NaN.
Algorithm add_reduce(Plan& plan, const DeviceTraits& device, const std::string& label,
                     ResourceId from, ResourceId to, ReduceOp op);

/// Sorts in place, in ascending order with NaN last, and keeps the order of equal keys. With fewer
/// than 32 `bits`, only that many low bits of integer keys are compared.
Algorithm add_sort(Plan& plan, const DeviceTraits& device, const std::string& label,
                   ResourceId keys, std::optional<ResourceId> values, unsigned bits = 32);

}  // namespace app
