#pragma once

#include "devices/gl/fence.hpp"
#include "devices/gl/object.hpp"
#include "plan/chunks.hpp"

namespace app::gl {

class Renderer;

/// Queues a copy into a part of a resource, from `offset` in `buffer`.
void copy_from_buffer(const Renderer& renderer, const Chunk& part, GLuint buffer,
                      std::size_t offset);

/// A mapped buffer in host memory, through whose slots parts of a renderer's resources move while
/// the host goes on. Any number names a slot: they wrap around.
class Staging {
 public:
  /// Each slot holds the largest of `parts`.
  Staging(const Renderer& renderer, std::span<const Chunk> parts, std::size_t slots);

  /// Both queue the copy.
  void download(const Chunk& part, std::size_t slot);
  void upload(const Chunk& part, std::size_t slot);

  /// Waits for the slot's last copy, and returns its memory.
  std::byte* wait(std::size_t slot);

  [[nodiscard]] std::span<std::byte> memory() const { return memory_; }
  [[nodiscard]] std::size_t offset(std::size_t slot) const { return slot % slots() * slot_bytes_; }
  [[nodiscard]] std::size_t slots() const { return fences_.size(); }

 private:
  const Renderer& renderer_;
  std::size_t slot_bytes_;
  std::vector<Fence> fences_;
  Object buffer_{GL_BUFFER};
  std::span<std::byte> memory_;
};

}  // namespace app::gl
