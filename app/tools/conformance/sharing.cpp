#include "tools/conformance/sharing.hpp"

#include <bit>

#include "support/text.hpp"

namespace app::conformance {

unsigned Spec::levels() const {
  return kind.mipmapped ? static_cast<unsigned>(std::bit_width(std::max(size.x, size.y))) : 1;
}

Size3 Spec::level_size(unsigned level) const {
  const auto halved = [&](unsigned side) { return std::max(side >> level, 1U); };
  return {halved(size.x), halved(size.y),
          kind.shape == ObjectKind::volume ? halved(size.z) : size.z};
}

std::size_t Spec::level_offset(unsigned level) const {
  std::size_t texels = 0;
  for (unsigned earlier = 0; earlier < level; ++earlier) {
    const Size3 sides = level_size(earlier);
    texels += std::size_t{sides.x} * sides.y * sides.z;
  }
  return texels * format.texel_size();
}

tandem::vulkan::BufferInfo Spec::buffer_info() const {
  return {bytes(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
}

tandem::vulkan::ImageInfo Spec::image_info(bool for_opengl) const {
  using Vulkan = tandem::vulkan::Shape;
  const Vulkan shape = kind.shape == ObjectKind::volume  ? Vulkan::volume
                       : kind.shape == ObjectKind::array ? Vulkan::array
                       : kind.shape == ObjectKind::cube  ? Vulkan::cube
                                                         : Vulkan::plane;
  return {.format = static_cast<VkFormat>(format.vulkan),
          .extent = {size.x, size.y, shape == Vulkan::volume ? size.z : 1},
          .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                   VK_IMAGE_USAGE_SAMPLED_BIT,
          .shape = shape,
          .layers = shape == Vulkan::volume ? 1 : size.z,
          .levels = levels(),
          .for_opengl = for_opengl};
}

std::vector<Kind> common_kinds(std::initializer_list<Kind> more) {
  std::vector<Kind> kinds{{"buffer", ObjectKind::buffer}};
  for (const Kind& image : {Kind{"2D", ObjectKind::plane}, Kind{"3D", ObjectKind::volume},
                            Kind{"array", ObjectKind::array}, Kind{"cube", ObjectKind::cube}}) {
    kinds.push_back(image);
    kinds.push_back({image.name + " mips", image.shape, true});
  }
  kinds.insert(kinds.end(), more);
  return kinds;
}

const tandem::Format& format_named(std::string_view name) {
  const std::span all = tandem::formats();
  return find_named(all, name, "format");
}

}  // namespace app::conformance
