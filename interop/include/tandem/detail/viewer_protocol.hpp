#pragma once

// What tandem::Viewer, the client, and the tandem program, the viewer, say to one another. This is
// no public interface: both must come from the same release.
//
// The client starts `tandem live` with a SOCK_SEQPACKET socket as descriptor 3. The socket carries
// descriptors, requests and wake-up calls. All else is in SharedState, so that neither process ever
// needs the other to be running.
//
// Each view has two slots. The client claims one that the viewer is not reading, describes the
// arrays in it, and queues their copies. The GPU marks each copy as complete, so an array arrives
// even if the client is stopped. The viewer locks the newest complete slot, copies it and unlocks
// it. It must never hold both slots of a view.

#include <tandem/array_view.hpp>
#include <tandem/device.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace tandem::detail::protocol {

inline constexpr std::uint32_t version = 1;
inline constexpr int socket_descriptor = 3;

inline constexpr std::size_t most_views = 36;
inline constexpr std::size_t most_controls = 64;
inline constexpr std::size_t most_plots = 32;
inline constexpr std::size_t most_axes = 8;
/// The viewer misses values of a plot only if it falls this far behind.
inline constexpr std::size_t plot_ring_size = std::size_t{1} << 16;

/// UTF-8 text that ends with a zero.
using Name = std::array<char, 128>;

/// The arrays of one view.
enum Part : std::uint8_t { values, colors, faces, part_count };

enum class Location : std::uint8_t {
  host,    ///< Shared host memory, which the client's CPU writes.
  pinned,  ///< Shared host memory, which one of the client's GPUs writes.
  device,  ///< Memory from cuMemCreate, as an opaque descriptor of a whole, shareable allocation.
};
inline constexpr std::size_t location_count = 3;

/// An array in C order, at the start of its memory.
struct PartInfo {
  bool present = false;
  Location location = Location::host;
  /// This is uint8, int32, uint32, float16, float32 or float64. Faces are uint32.
  ElementType type = ElementType::float32;
  /// The caller's type. Booleans arrive as 0 and 1.
  ElementType original_type = ElementType::float32;
  std::uint32_t axes = 0;
  /// An extent may be 0, and then the part has no memory.
  std::array<std::uint64_t, most_axes> shape{};
  /// The MemoryInfo::generation of the memory that holds the array. Its message is sent before the
  /// slot is complete, unless the socket is full.
  std::uint64_t generation = 0;
};

/// The client has checked that the shapes suit one another and `kind`.
struct Contents {
  std::array<PartInfo, part_count> parts;
  std::optional<ViewKind> kind;
  /// The ends are finite and differ, but may be in either order.
  std::optional<std::array<double, 2>> range;
  /// One of the names in the `ready` message, or empty.
  Name color_map{};
  Name camera{};
  /// The array is a tandem::Picture: (H, W) or (H, W, 4), to be shown without alpha, title, color
  /// bar or margin.
  bool is_picture = false;
};

struct Slot {
  /// Twice the sequence number of the array that is here or on its way, plus 1 while the viewer
  /// reads it. A view's arrays are numbered from 1.
  std::atomic<std::uint64_t> state;
  /// The number of the array that `contents` describes, once all its copies are queued.
  std::atomic<std::uint64_t> queued;
  /// For each part, a GPU writes a stamp here after its copy.
  std::array<std::atomic<std::uint32_t>, part_count> copied;
  /// For each part, the stamp of the latest copy, or 0 if no GPU writes it.
  std::array<std::atomic<std::uint32_t>, part_count> awaited;
  Contents contents;

  [[nodiscard]] std::uint64_t sequence() const { return state.load() / 2; }

  [[nodiscard]] bool is_complete(std::uint64_t number) const {
    if (number == 0 || queued.load() != number) return false;
    for (std::size_t part = 0; part < part_count; ++part) {
      const std::uint32_t stamp = awaited[part].load();
      if (stamp != 0 && copied[part].load() != stamp) return false;
    }
    return true;
  }

  /// The viewer calls this. It fails if that array is incomplete, or no longer here.
  [[nodiscard]] bool try_lock(std::uint64_t number) {
    std::uint64_t unlocked = 2 * number;
    return is_complete(number) && state.compare_exchange_strong(unlocked, unlocked + 1);
  }
  void unlock() { state.fetch_and(~std::uint64_t{1}); }
};

struct View {
  Name name;
  std::array<Slot, 2> slots;
  /// The viewer sets this to the number of the last array that it has copied or refused, before it
  /// unlocks the slot.
  std::atomic<std::uint64_t> taken;
  /// The viewer sets this to `taken` after each frame that it presents.
  std::atomic<std::uint64_t> presented;
};

struct Control {
  Name name;
  bool is_button;
  double low;
  double high;
  /// A slider's value, or the number of clicks. After the first value, only the viewer writes it.
  std::atomic<double> value;
};

struct Plot {
  Name name;
  /// The number of values ever appended. Value i is at i % plot_ring_size.
  std::atomic<std::uint64_t> count;
  std::array<std::atomic<double>, plot_ring_size> ring;
};

/// What is under the cursor. The viewer makes `revision` odd while it writes the rest.
struct ProbeState {
  std::atomic<std::uint32_t> revision;
  std::atomic<std::int32_t> x;
  std::atomic<std::int32_t> y;
  /// This is 0 if the cursor is over no image.
  std::atomic<std::int32_t> channels;
  std::array<std::atomic<float>, 4> value;
};

/// The client makes this, as zeros. It raises each count after it has written the new entry.
struct SharedState {
  /// These come first, since CUDA maps only them.
  std::array<View, most_views> views;
  std::atomic<std::uint32_t> view_count;
  std::atomic<std::uint32_t> control_count;
  std::atomic<std::uint32_t> plot_count;
  /// Each process sets its flag, looks for news once more, and then sleeps on the socket. The other
  /// clears the flag when it has news, and sends `wake` if it was set. No message tells of a copy
  /// that completes, so the viewer polls while a slot's sequence is above `taken`.
  std::atomic<bool> viewer_sleeps;
  std::atomic<bool> client_sleeps;
  /// The GPU whose memory the viewer can import now, as two halves. Zeros mean none.
  std::array<std::atomic<std::uint64_t>, 2> device_uuid;
  ProbeState probe;
  std::array<Control, most_controls> controls;
  std::array<Plot, most_plots> plots;
};

static_assert(std::atomic<double>::is_always_lock_free &&
              std::atomic<std::uint64_t>::is_always_lock_free);

enum class MessageType : std::uint32_t {
  /// The client's first message: `open`, the title as text, and the descriptor of SharedState.
  open,
  /// From the client: `memory` and a descriptor. It replaces the memory with the same view, slot,
  /// part and location.
  memory,
  /// From the client: `snapshot`, which asks for a view with at least that sequence number.
  snapshot_request,
  /// From the client: exit now. If the socket closes without this, the job has crashed or detached.
  close,
  /// From either. It has no contents.
  wake,
  /// The viewer's first message, once `device_uuid` is set. Its text is the page's address, which
  /// is empty for a window, and then a line for each color map's name.
  ready,
  /// From the viewer: `snapshot` and the descriptor of a file of RGBA bytes, row 0 on top.
  snapshot,
  /// From the viewer, in place of `ready` or of the `snapshot` with this `snapshot.request`. Its
  /// text is the cause.
  error,
  /// From the viewer, before it exits because the user closed it.
  closed,
};

struct OpenInfo {
  std::int32_t width = 0;
  std::int32_t height = 0;
  /// The client waits for `presented`, so the viewer should run at the display's rate.
  bool paced = false;
  bool may_use_window = false;
  bool may_serve = false;
  std::uint16_t port = 0;
  Name backend{};
  std::optional<Uuid> preferred_device;
};

struct MemoryInfo {
  std::uint32_t view = 0;
  std::uint32_t slot = 0;
  Part part = values;
  Location location = Location::host;
  std::uint64_t generation = 0;
  std::uint64_t size = 0;
  /// This is set for Location::device.
  Uuid device_uuid{};
};

struct SnapshotInfo {
  std::uint64_t request = 0;
  std::uint32_t view = 0;
  std::uint64_t sequence = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;
};

/// Each packet is one of these, then its text.
struct Header {
  std::uint32_t protocol_version = version;
  MessageType type = MessageType::wake;
  OpenInfo open;
  MemoryInfo memory;
  SnapshotInfo snapshot;
};

}  // namespace tandem::detail::protocol
