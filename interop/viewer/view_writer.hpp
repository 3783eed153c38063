#pragma once

#include <list>

#include "connection.hpp"
#include "request.hpp"
#include "shared_buffer.hpp"
#include "stream_mark.hpp"

namespace tandem::viewer {

/// Writes the arrays of one view into its two slots, without waiting for the viewer or a GPU.
class ViewWriter {
 public:
  /// What queued copies still need is added to `pending`.
  ViewWriter(Connection& connection, std::uint32_t index, std::list<PendingRelease>& pending)
      : connection_(connection), index_(index), pending_(pending) {}

  /// Returns where the values went. CUDA must be able to write the shared state's views.
  protocol::Location write(const Request& request);

  /// Returns the number of the last array that was written.
  [[nodiscard]] std::uint64_t sequence() const { return written_; }
  /// Tells whether every queued copy has finished.
  [[nodiscard]] bool is_idle() const;

 private:
  struct Memory {
    std::shared_ptr<SharedBuffer> buffer;
    std::uint64_t generation = 0;
    int device = 0;
    /// This counts the latest arrays that used only a small part of the buffer.
    unsigned small_uses = 0;
  };

  /// What one part of one slot is written to. The mark is destroyed first, and waits for the copy.
  struct Target {
    std::array<Memory, protocol::location_count> memories;
    StreamMark last_copy;
  };

  [[nodiscard]] protocol::View& view() const { return connection_.shared().views[index_]; }
  void claim_slot(std::uint64_t sequence);
  void write_from_device(const Source& source, protocol::Part part, std::uint64_t sequence);
  bool try_device_memory(const Source& source, protocol::Part part, PendingRelease& release);
  /// Returns whether the memory can stay as it is for this source.
  bool fits(Memory& memory, const Source& source) const;
  /// Returns the buffer that was replaced.
  std::shared_ptr<SharedBuffer> reallocate(const Source& source, protocol::Part part,
                                           protocol::Location location);
  /// Describes the part as lying there, and returns the address to write.
  void* use(protocol::Part part, protocol::Location location);
  Memory& memory(protocol::Part part, protocol::Location location) {
    return targets_[slot_][part].memories[static_cast<std::size_t>(location)];
  }

  Connection& connection_;
  std::uint32_t index_;
  std::list<PendingRelease>& pending_;
  std::array<std::array<Target, protocol::part_count>, 2> targets_;
  /// This is the slot that was claimed last.
  std::uint32_t slot_ = 1;
  std::uint64_t written_ = 0;
  /// After a GPU had no room, it is not asked again until then.
  std::chrono::steady_clock::time_point next_device_attempt_;
};

}  // namespace tandem::viewer
