#include <algorithm>
#include <bit>

#include "core/device_scope.hpp"
#include "vulkan/memory.hpp"

namespace tandem::vulkan {
namespace {

namespace os = tandem::detail::os;
using detail::Internals;
using detail::Resource;
using tandem::detail::fail;

std::string_view why_unshareable(VkFormat format) {
  const auto within = [&](VkFormat first, VkFormat last) {
    return first <= format && format <= last;
  };
  if (within(VK_FORMAT_D16_UNORM, VK_FORMAT_D32_SFLOAT_S8_UINT))
    return "holds depth or stencil: copy it to a shared buffer, or draw it into R32_SFLOAT";
  if (within(VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_A1R5G5B5_UNORM_PACK16) ||
      within(VK_FORMAT_A8B8G8R8_UNORM_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32) ||
      within(VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32)) {
    return "is packed: blit it to R16G16B16A16_SFLOAT or R8G8B8A8_UNORM";
  }
  if (within(VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_B8G8R8_SRGB) ||
      within(VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16_SFLOAT) ||
      within(VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32_SFLOAT)) {
    return "has three channels: use its four-channel form";
  }
  return "is not among tandem::formats(): use one, two or four channels of 8, 16 or 32 bits";
}

cudaChannelFormatDesc channels_of(const Format& format) {
  const auto bits = [&](unsigned channel) {
    return channel < format.channel_count() ? static_cast<int>(format.bits) : 0;
  };
  const bool is_signed =
      format.encoding == Encoding::signed_integer || format.encoding == Encoding::snorm;
  return {bits(0), bits(1), bits(2), bits(3),
          format.encoding == Encoding::floating ? cudaChannelFormatKindFloat
          : is_signed                           ? cudaChannelFormatKindSigned
                                                : cudaChannelFormatKindUnsigned};
}

void require_consistent(const ImageInfo& info) {
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) fail(ErrorCode::invalid_argument, "ImageInfo needs {}", rule);
  };
  const auto [width, height, depth] = info.extent;
  require(width > 0 && height > 0 && depth > 0, "an extent of at least 1 in all three axes");
  require(depth == 1 || info.shape == Shape::volume, "Shape::volume for a depth above 1");
  require(info.shape != Shape::cube || width == height, "a square extent for a cube");
  require(info.shape == Shape::array
              ? info.layers > 0
              : info.layers == 1 || (info.shape == Shape::cube && info.layers == 6),
          "at least one layer, and Shape::array for more");
  const auto most = static_cast<std::uint32_t>(std::bit_width(std::max({width, height, depth})));
  require(info.levels > 0 && info.levels <= most, "from 1 level to a full mip chain");
  require(!info.gather || info.shape == Shape::plane, "Shape::plane for gather");
  require(info.usage != 0 || info.for_opengl, "a usage");
}

/// GL cannot be told an image's usage, so it assumes all that the format allows.
VkImageUsageFlags every_usage(const detail::Device& device, VkFormat format) {
  VkFormatProperties properties{};
  device.vkGetPhysicalDeviceFormatProperties(device.physical, format, &properties);
  const auto given = [&](VkFormatFeatureFlags feature, VkImageUsageFlags usage) {
    return (properties.optimalTilingFeatures & feature) != 0 ? usage : 0;
  };
  return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
         given(VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT) |
         given(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT) |
         given(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
}

std::shared_ptr<Resource> describe(const std::shared_ptr<detail::Device>& device, ImageInfo info) {
  const Format& format = detail::format_of(info.format);
  require_consistent(info);
  if (info.shape == Shape::cube) info.layers = 6;
  if (info.for_opengl) info.usage |= every_usage(*device, info.format);
  auto state = detail::make_state<Resource>(device);
  state->image_info = info;
  state->levels = info.levels;
  state->srgb = format.encoding == Encoding::srgb;
  return state;
}

void require_supported(Resource& state, const VkImageCreateInfo& image) {
  const VkPhysicalDeviceExternalImageFormatInfo external{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
      .handleType = os::memory_handle_type};
  const VkPhysicalDeviceImageFormatInfo2 query{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
      .pNext = &external,
      .format = image.format,
      .type = image.imageType,
      .tiling = image.tiling,
      .usage = image.usage,
      .flags = image.flags};
  VkExternalImageFormatProperties support{VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 properties{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                      .pNext = &support};
  const VkResult result = state.device->vkGetPhysicalDeviceImageFormatProperties2(
      state.device->physical, &query, &properties);
  if (result != VK_ERROR_FORMAT_NOT_SUPPORTED) detail::check_vulkan(result, "query a format");
  state.require_exportable(result == VK_SUCCESS ? support.externalMemoryProperties
                                                : VkExternalMemoryProperties{});
  const VkImageFormatProperties& most = properties.imageFormatProperties;
  if (image.extent.width > most.maxExtent.width || image.extent.height > most.maxExtent.height ||
      image.extent.depth > most.maxExtent.depth || image.arrayLayers > most.maxArrayLayers ||
      image.mipLevels > most.maxMipLevels) {
    fail(ErrorCode::invalid_argument,
         "the image is too large: keep within {}x{}x{}, {} layers and {} levels",
         most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth, most.maxArrayLayers,
         most.maxMipLevels);
  }
}

std::shared_ptr<Resource> create(const std::shared_ptr<detail::Device>& device,
                                 const ImageInfo& wanted) {
  std::shared_ptr<Resource> state = describe(device, wanted);
  const ImageInfo& info = state->image_info;
  const VkExternalMemoryImageCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
      .handleTypes = os::memory_handle_type};
  VkImageCreateInfo image{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .pNext = &external,
      .imageType = info.shape == Shape::volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = info.format,
      .extent = info.extent,
      .mipLevels = info.levels,
      .arrayLayers = info.layers,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .tiling = VK_IMAGE_TILING_OPTIMAL,
      .usage = info.usage};
  if (info.shape == Shape::cube) image.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  if (info.for_opengl) image.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  require_supported(*state, image);
  detail::check_vulkan(device->vkCreateImage(device->handle, &image, nullptr, &state->image),
                       "create an image");
  state->owned.own(*device, state->image, device->vkDestroyImage);
  return state;
}

void map(Resource& state) {
  const ImageInfo& info = state.image_info;
  cudaExternalMemoryMipmappedArrayDesc mapping{
      .offset = state.offset,
      .formatDesc = channels_of(detail::format_of(info.format)),
      .extent = {info.extent.width, info.extent.height, 0},
      .flags = cudaArraySurfaceLoadStore,
      .numLevels = info.levels};
  if ((info.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0)
    mapping.flags |= cudaArrayColorAttachment;
  if (info.gather) mapping.flags |= cudaArrayTextureGather;
  if (info.shape == Shape::array) mapping.flags |= cudaArrayLayered;
  if (info.shape == Shape::cube) mapping.flags |= cudaArrayCubemap;
  if (info.shape != Shape::plane) mapping.extent.depth = std::max(info.extent.depth, info.layers);

  const tandem::detail::DeviceScope scope(state.cuda_ordinal);
  tandem::detail::check_cuda(
      cudaExternalMemoryGetMappedMipmappedArray(state.mapped_image.put(),
                                                state.home->imported.get(), &mapping),
      "map the image", "it must match its ImageInfo, and be within CUDA's surface size limits");
  state.arrays.resize(info.levels);
  for (unsigned level = 0; level < info.levels; ++level)
    check(cudaGetMipmappedArrayLevel(&state.arrays[level], state.mapped_image.get(), level));
}

}  // namespace

const Format& detail::format_of(VkFormat format) {
  const auto found = std::ranges::find(formats(), static_cast<int>(format), &Format::vulkan);
  if (format != VK_FORMAT_UNDEFINED && found != formats().end()) return *found;
  fail(ErrorCode::unsupported_format, "CUDA cannot address VkFormat {}, which {}",
       static_cast<int>(format), why_unshareable(format));
}

Image::Image(const Context& context, const ImageInfo& info, Allocation allocation)
    : SharedImage(create(Internals::device(context), info)) {
  Resource::of(*this).allocate(allocation);
  map(Resource::of(*this));
}

Image::Image(const Placement& placement, const ImageInfo& info)
    : SharedImage(create(Internals::state(placement.memory)->device, info)) {
  Resource::of(*this).place(placement);
  map(Resource::of(*this));
}

Image::Image(const Placement& placement, const ImageInfo& info, VkImage adopted)
    : SharedImage(describe(Internals::state(placement.memory)->device, info)) {
  if (adopted == VK_NULL_HANDLE) fail(ErrorCode::invalid_argument, "pass the VkImage to adopt");
  Resource& state = Resource::of(*this);
  state.image = adopted;
  state.adopt(placement);
  map(state);
}

VkMemoryRequirements Image::requirements(const Context& context, const ImageInfo& info) {
  return create(Internals::device(context), info)->requirements();
}

VkImage Image::handle() const { return Resource::of(*this).image; }

}  // namespace tandem::vulkan
