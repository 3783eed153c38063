#include "view_writer.hpp"

#include <algorithm>
#include <bit>

#include "core/cuda_driver.hpp"
#include "core/fail.hpp"

namespace tandem::viewer {
namespace {

using protocol::Location;
using protocol::Part;

/// The job keeps this much of a GPU that is nearly full.
constexpr std::size_t device_reserve = std::size_t{256} << 20;

bool viewer_can_import(const protocol::SharedState& shared, int device) {
  const std::array halves{shared.device_uuid[0].load(), shared.device_uuid[1].load()};
  return std::bit_cast<Uuid>(halves) == detail::uuid_of(device);
}

}  // namespace

Location ViewWriter::write(const Request& request) {
  const std::uint64_t sequence = view().slots[slot_].sequence() + 1;
  claim_slot(sequence);
  protocol::Slot& slot = view().slots[slot_];
  slot.contents = request.contents;
  for (const Part part : {protocol::values, protocol::colors, protocol::faces}) {
    slot.awaited[part] = 0;
    const std::optional<Source>& source = request.sources[part];
    if (!source || source->bytes() == 0) continue;
    if (source->device) {
      write_from_device(*source, part, sequence);
    } else {
      if (!fits(memory(part, Location::host), *source)) reallocate(*source, part, Location::host);
      source->copy_on_host(use(part, Location::host));
    }
  }
  const Location location = slot.contents.parts[protocol::values].location;
  slot.queued = written_ = sequence;
  connection_.wake_viewer();
  return location;
}

/// A job can queue copies faster than the GPU makes them. If it took the slots in turn, neither
/// would ever be complete. So the older array stays until the viewer has it, or can have a newer.
void ViewWriter::claim_slot(std::uint64_t sequence) {
  const protocol::Slot& newer = view().slots[slot_];
  const protocol::Slot& older = view().slots[1 - slot_];
  const bool older_is_needed = older.sequence() > view().taken &&
                               older.queued == older.sequence() &&
                               !newer.is_complete(newer.sequence());
  std::uint32_t candidate = older_is_needed ? slot_ : 1 - slot_;
  // A try fails only if the viewer has that slot, and it never has both.
  for (int tries = 0; tries < 1000; ++tries, candidate = 1 - candidate) {
    std::atomic<std::uint64_t>& state = view().slots[candidate].state;
    if (std::uint64_t unlocked = state / 2 * 2;
        state.compare_exchange_strong(unlocked, 2 * sequence)) {
      slot_ = candidate;
      return;
    }
  }
  detail::fail(ErrorCode::out_of_order, "the viewer holds both slots of a view");
}

void ViewWriter::write_from_device(const Source& source, Part part, std::uint64_t sequence) {
  const int device = source.device.value_or(0);
  const detail::ContextScope scope(device);
  protocol::Slot& slot = view().slots[slot_];
  StreamMark& last_copy = targets_[slot_][part].last_copy;
  // The last copy into this slot may be waiting on another stream.
  last_copy.precede(source.stream);

  PendingRelease release{{source.owner}};
  try {
    const bool on_device = try_device_memory(source, part, release);
    if (!on_device && !fits(memory(part, Location::pinned), source))
      release.objects.push_back(reallocate(source, part, Location::pinned));
    source.copy_on_device(use(part, on_device ? Location::device : Location::pinned));
    const auto stamp = static_cast<std::uint32_t>(sequence % 0xffff'ffff + 1);
    slot.awaited[part] = stamp;
    const auto address = std::bit_cast<CUdeviceptr>(device_address(&slot.copied[part]));
    detail::check_driver(detail::cuda_driver().write_value(source.stream, address, stamp,
                                                           CU_STREAM_WRITE_VALUE_DEFAULT),
                         "mark the array's copy", "check that its stream is on its device");
    last_copy.record(source.stream, device);
    std::erase(release.objects, nullptr);
    if (release.objects.empty()) return;
    release.mark.record(source.stream, device);
    pending_.push_back(std::move(release));
  } catch (...) {
    // Queued copies may use what `release` is about to free.
    discard(cudaDeviceSynchronize());
    throw;
  }
}

bool ViewWriter::try_device_memory(const Source& source, Part part, PendingRelease& release) {
  const int device = source.device.value_or(0);
  if (!viewer_can_import(connection_.shared(), device)) return false;
  Memory& current = memory(part, Location::device);
  if (current.device == device && fits(current, source)) return true;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_device_attempt_) return false;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  try {
    if (free >= source.bytes() + source.bytes() / 4 + device_reserve) {
      release.objects.push_back(reallocate(source, part, Location::device));
      return true;
    }
  } catch (const Error& error) {
    // Host memory needs neither room on the device nor support for exports.
    if (error.code() != ErrorCode::cuda_call) throw;
  }
  next_device_attempt_ = now + std::chrono::seconds(1);
  return false;
}

bool ViewWriter::fits(Memory& memory, const Source& source) const {
  if (!memory.buffer || memory.buffer->size() < source.bytes()) return false;
  constexpr std::size_t negligible = std::size_t{16} << 20;
  const bool is_small = memory.buffer->size() > 4 * source.bytes() + negligible;
  memory.small_uses = is_small ? memory.small_uses + 1 : 0;
  // A descriptor that a stopped viewer has not received keeps its memory alive.
  return memory.small_uses < 16 || !connection_.is_drained();
}

std::shared_ptr<SharedBuffer> ViewWriter::reallocate(const Source& source, Part part,
                                                     Location location) {
  Memory& old = memory(part, location);
  // An array that has grown is likely to grow again.
  const std::size_t size = source.bytes() + (old.buffer ? source.bytes() / 4 : 0);
  const int device = source.device.value_or(0);
  const Memory made{std::make_shared<SharedBuffer>(location, size, device), old.generation + 1,
                    device};
  connection_.announce(
      {.view = index_,
       .slot = slot_,
       .part = part,
       .location = location,
       .generation = made.generation,
       .size = made.buffer->size(),
       .device_uuid = location == Location::device ? detail::uuid_of(device) : Uuid{}},
      made.buffer->take_descriptor());
  return std::exchange(old, made).buffer;
}

void* ViewWriter::use(Part part, Location location) {
  protocol::PartInfo& info = view().slots[slot_].contents.parts[part];
  info.location = location;
  info.generation = memory(part, location).generation;
  return memory(part, location).buffer->data();
}

bool ViewWriter::is_idle() const {
  return std::ranges::all_of(targets_, [](const auto& parts) {
    return std::ranges::all_of(parts, &StreamMark::is_finished, &Target::last_copy);
  });
}

}  // namespace tandem::viewer
