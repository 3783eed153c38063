#pragma once

#include <vulkan/vulkan_core.h>
#include <tandem/facts.hpp>

namespace tandem::diagnosis {

/// Every physical device of an instance of Vulkan 1.1 or later.
std::vector<GraphicsDevice> describe_vulkan(VkInstance instance, PFN_vkGetInstanceProcAddr load);

}  // namespace tandem::diagnosis
