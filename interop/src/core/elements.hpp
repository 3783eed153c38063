#pragma once

// Whether an element type fits a resource. Each function throws the reason if it does not.

#include <tandem/access.hpp>

namespace tandem::detail {

void require_usage(Usage usage, const Element& element);
void require_whole_elements(std::span<const std::byte> memory, const Element& element);
void require_texel_type(const Level& level, const Element& element);

/// How a texture must read `level` to give `element`.
cudaTextureReadMode read_mode_for(const Level& level, const Element& element,
                                  const Sampling& sampling);

}  // namespace tandem::detail
