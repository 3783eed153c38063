// What needs no driver at all: formats, element types, semaphore order and messages.

#include <tandem/format.hpp>

#include "core/elements.hpp"
#include "support.hpp"
#include "tools/conformance/kernels.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/semaphore.hpp"

namespace tandem::test {
namespace {

using detail::element_of;
using vulkan::detail::format_of;

TEST(Formats, IncludeAllThatCudaDocumentsForOpenGl) {
  // Seven groups of channels, each with ten suffixes and an unsized name.
  EXPECT_EQ(std::ranges::count_if(formats(), &Format::registrable), 7 * 11);
}

TEST(Formats, HaveVulkansNumbers) {
#define EXPECT_FAMILY(NAME, OF8, OF16, OF32)                            \
  EXPECT_EQ(format_of(VK_FORMAT_##OF8##_UNORM).name, NAME "8");         \
  EXPECT_EQ(format_of(VK_FORMAT_##OF8##_SNORM).name, NAME "8_SNORM");   \
  EXPECT_EQ(format_of(VK_FORMAT_##OF8##_UINT).name, NAME "8UI");        \
  EXPECT_EQ(format_of(VK_FORMAT_##OF8##_SINT).name, NAME "8I");         \
  EXPECT_EQ(format_of(VK_FORMAT_##OF16##_UNORM).name, NAME "16");       \
  EXPECT_EQ(format_of(VK_FORMAT_##OF16##_SNORM).name, NAME "16_SNORM"); \
  EXPECT_EQ(format_of(VK_FORMAT_##OF16##_UINT).name, NAME "16UI");      \
  EXPECT_EQ(format_of(VK_FORMAT_##OF16##_SINT).name, NAME "16I");       \
  EXPECT_EQ(format_of(VK_FORMAT_##OF16##_SFLOAT).name, NAME "16F");     \
  EXPECT_EQ(format_of(VK_FORMAT_##OF32##_UINT).name, NAME "32UI");      \
  EXPECT_EQ(format_of(VK_FORMAT_##OF32##_SINT).name, NAME "32I");       \
  EXPECT_EQ(format_of(VK_FORMAT_##OF32##_SFLOAT).name, NAME "32F")
  EXPECT_FAMILY("R", R8, R16, R32);
  EXPECT_FAMILY("RG", R8G8, R16G16, R32G32);
  EXPECT_FAMILY("RGBA", R8G8B8A8, R16G16B16A16, R32G32B32A32);
  EXPECT_EQ(format_of(VK_FORMAT_R8G8B8A8_SRGB).name, "SRGB8_ALPHA8");
  EXPECT_EQ(format_of(VK_FORMAT_B8G8R8A8_UNORM).name, "BGRA8");
  EXPECT_EQ(format_of(VK_FORMAT_B8G8R8A8_SRGB).name, "BGRA8_SRGB");
}

TEST(Formats, OthersOfVulkanAreRefusedWithARemedy) {
  EXPECT_REFUSED(format_of(VK_FORMAT_D32_SFLOAT), unsupported_format, "draw it into R32_SFLOAT");
  EXPECT_REFUSED(format_of(VK_FORMAT_B10G11R11_UFLOAT_PACK32), unsupported_format, "packed: blit");
  EXPECT_REFUSED(format_of(VK_FORMAT_R8G8B8_UNORM), unsupported_format, "four-channel");
  EXPECT_REFUSED(format_of(VK_FORMAT_UNDEFINED), unsupported_format, "tandem::formats()");
}

const Level rgba8{{8, 8, 8, 8, cudaChannelFormatKindUnsigned}};
const Level r32f{{32, 0, 0, 0, cudaChannelFormatKindFloat}};
const Level rg16f{{16, 16, 0, 0, cudaChannelFormatKindFloat}};
const Level r32i{{32, 0, 0, 0, cudaChannelFormatKindSigned}};

TEST(Elements, MustHaveTheTexelsSizeAndKind) {
  using detail::require_texel_type;
  EXPECT_NO_THROW(require_texel_type(rgba8, element_of<uchar4>()));
  EXPECT_NO_THROW(require_texel_type(rgba8, element_of<const unsigned>()));
  EXPECT_NO_THROW(require_texel_type(rg16f, element_of<ushort2>()));
  EXPECT_REFUSED(require_texel_type(rgba8, element_of<float4>()), wrong_element_type,
                 "are uchar4 (4 bytes), not float4 (16 bytes)");
  EXPECT_REFUSED(require_texel_type(rgba8, element_of<float>()), wrong_element_type, "uchar4");
  EXPECT_REFUSED(require_texel_type(r32f, element_of<int>()), wrong_element_type, "float1");
}

TEST(Elements, MustFillABufferAndBeAligned) {
  using detail::require_whole_elements;
  alignas(16) const std::array<std::byte, 48> bytes{};
  EXPECT_NO_THROW(require_whole_elements(bytes, element_of<float3>()));
  EXPECT_REFUSED(require_whole_elements(std::span(bytes).first(36), element_of<float4>()),
                 wrong_element_type, "36 bytes");
  EXPECT_REFUSED(require_whole_elements(std::span(bytes).subspan(4, 32), element_of<float4>()),
                 wrong_element_type, "multiple of 16");
}

TEST(Elements, AreConstAsTheUsageDemands) {
  using detail::require_usage;
  EXPECT_NO_THROW(require_usage(Usage::read_only, element_of<const float>()));
  EXPECT_NO_THROW(require_usage(Usage::read_only, element_of<std::byte>()));
  EXPECT_REFUSED(require_usage(Usage::read_only, element_of<float>()), wrong_usage, "const");
  EXPECT_REFUSED(require_usage(Usage::write_discard, element_of<const float>()), wrong_usage,
                 "nothing to read");
}

TEST(Elements, ChooseATexturesReadMode) {
  using detail::read_mode_for;
  EXPECT_EQ(read_mode_for(rgba8, element_of<float4>(), {}), cudaReadModeNormalizedFloat);
  EXPECT_EQ(read_mode_for(rgba8, element_of<uchar4>(), {}), cudaReadModeElementType);
  EXPECT_EQ(read_mode_for(rg16f, element_of<float2>(), {}), cudaReadModeElementType);
  EXPECT_REFUSED(read_mode_for(rgba8, element_of<float>(), {}), wrong_element_type, "float4");
  EXPECT_REFUSED(read_mode_for(r32i, element_of<float>(), {}), wrong_element_type, "int1");
  EXPECT_REFUSED(read_mode_for(r32i, element_of<int>(), {cudaFilterModeLinear}), wrong_element_type,
                 "cannot be filtered");
}

TEST(Turns, OfABinarySemaphoreAlternate) {
  vulkan::detail::Turns turns(false);
  EXPECT_REFUSED(turns.require_can_wait(), out_of_order, "submit the signal first");
  turns.signalled(0);
  EXPECT_NO_THROW(turns.require_can_wait());
  EXPECT_REFUSED(turns.require_can_signal(0), out_of_order, "already signalled");
  turns.waited(0);
  EXPECT_NO_THROW(turns.require_can_signal(0));
  EXPECT_REFUSED(turns.require_can_wait(), out_of_order, "submit the signal first");
}

TEST(Turns, OfATimelineIncrease) {
  vulkan::detail::Turns turns(true);
  EXPECT_REFUSED(turns.require_can_signal(0), out_of_order, "must increase");
  turns.signalled(5);
  EXPECT_REFUSED(turns.require_can_signal(5), out_of_order, "5 follows 5");
  turns.waited(9, cudaStreamLegacy);
  EXPECT_REFUSED(turns.require_above_waits(cudaStreamLegacy, 9), out_of_order, "waiting for 9");
  EXPECT_NO_THROW(turns.require_above_waits(cudaStreamLegacy, 10));
  EXPECT_NO_THROW(turns.require_above_waits(cudaStreamPerThread, 9));
}

TEST(Errors, NameTheStatusThePlaceAndTheRemedy) {
  EXPECT_REFUSED(check(cudaErrorIllegalAddress), cuda_call, "(cudaErrorIllegalAddress) at core_");
  EXPECT_REFUSED(check(cudaErrorIllegalAddress), cuda_call, "until the process restarts");
}

TEST(ConformanceKernels, CompileForTheOldestAndANewArchitecture) {
  for (const int architecture : {75, 120})
    EXPECT_THAT(app::conformance::compile_kernels(architecture), testing::HasSubstr(".text.stamp"));
}

}  // namespace
}  // namespace tandem::test
