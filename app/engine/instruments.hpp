#pragma once

// Changes to a scene's plan that let the user study its kernels. With none, the plan is untouched.

#include <any>
#include <map>
#include <memory>

#include "plan/plan.hpp"

namespace app {

/// Adds a tool's own resources and passes to a plan, and returns what the tool needs to run them.
using PlanExtension = std::function<std::any(const DeviceTraits&, Plan&)>;

struct Instruments {
  /// The keys are the labels of kernels that have free axes.
  std::map<std::string, Size3> blocks;
  /// An image whose every pixel records the thread that stored it, or empty.
  std::string traced_image;
  std::shared_ptr<const PlanExtension> extension;

  bool operator==(const Instruments&) const = default;
};

/// Ignores names that the plan does not have. Returns what the extension returned, if there is one.
std::any attach(const Instruments& instruments, const DeviceTraits& device, Plan& plan);

/// What a kernel records in place of a number that its device cannot tell.
inline constexpr std::uint32_t unknown_id = ~0U;

/// One element of the resource called `trace_name`, which has the traced image's shape.
struct PixelTrace {
  std::uint32_t block;  ///< Counts from 1; 0 where nothing was stored.
  std::uint32_t warp;   ///< Within the block.
  std::uint32_t sm;
  std::uint32_t rounds;
};

inline constexpr const char* trace_name = "tandem_trace";

/// Returns the names of the images that can be traced, the displayed one first.
std::vector<std::string> traceable_images(const Plan& plan);

}  // namespace app
