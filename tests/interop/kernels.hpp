#pragma once

#include <tandem/views.hpp>

#include <span>

namespace tandem::test {

/// Each launches on the default stream, and throws if the launch fails.
void count_up(std::span<unsigned> values, unsigned first);
/// Gives texel (x, y) the colour (x, y, 7, 255).
void paint(Surface<uchar4> surface);
float4 sample(Texture<float4> texture, float u, float v, float level);
/// The reds of the four texels around a place.
float4 gather(Texture<float4> texture, float u, float v);
/// The middle of the -Z face, or of the layer.
float4 sample_cube(Texture<float4> texture);
float4 sample_layer(Texture<float4> texture, int layer);

}  // namespace tandem::test
