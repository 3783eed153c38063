#pragma once

// Shares memory between the caller's own Vulkan device and CUDA. The library links no loader: it
// calls Vulkan through the vkGetInstanceProcAddr that it is given. As with any Vulkan object,
// destroy these only after the caller's submissions that use them have finished.

#include <tandem/vulkan/context.hpp>
#include <tandem/vulkan/resources.hpp>
#include <tandem/vulkan/sync.hpp>
