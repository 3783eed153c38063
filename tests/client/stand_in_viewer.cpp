// Takes the viewer's part in the protocol for arrays in host memory, and draws nothing. A snapshot
// is the last array's bytes. The title chooses a way to misbehave.

#include <tandem/detail/viewer_channel.hpp>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <map>
#include <thread>

namespace {

using namespace std::chrono_literals;
using namespace tandem::detail;
using enum protocol::MessageType;

class StandIn {
 public:
  int run() {
    while (!channel_.has_ended()) {
      std::ignore = channel_.wait(1ms);
      while (std::optional<Message> message = channel_.receive()) {
        if (message->header.type == protocol::MessageType::close) return 0;
        handle(*message);
      }
      if (state_.data() == nullptr) continue;
      for (std::uint32_t view = 0; view < shared().view_count; ++view) take(view);
      std::erase_if(asked_, [&](const protocol::SnapshotInfo& request) { return answer(request); });
      if (shared().control_count > 1) {
        shared().controls[0].value = shared().controls[0].high;
        shared().controls[1].value = 1;
      }
    }
    return 0;
  }

 private:
  struct Memory {
    std::uint64_t generation;
    Mapping mapping;
  };

  [[nodiscard]] protocol::SharedState& shared() const {
    return *reinterpret_cast<protocol::SharedState*>(state_.data());
  }

  void handle(const Message& message) {
    const protocol::Header& header = message.header;
    if (header.type == open) {
      if (message.text == "crash") throw std::runtime_error("the driver has failed");
      state_ = Mapping(message.descriptor, sizeof(protocol::SharedState));
      locks_ = message.text != "no lock";
      const bool refuses = message.text == "refuse";
      channel_.send({.type = refuses ? error : ready},
                    refuses ? "there is no display" : "\ngray\nviridis");
    } else if (header.type == memory && header.memory.part == protocol::values) {
      memories_[{header.memory.view, header.memory.slot}] = {
          header.memory.generation, Mapping(message.descriptor, header.memory.size)};
    } else if (header.type == snapshot_request) {
      asked_.push_back(header.snapshot);
    }
  }

  void take(std::uint32_t index) {
    protocol::View& view = shared().views[index];
    for (const std::uint32_t number : {0U, 1U}) {
      protocol::Slot& slot = view.slots[number];
      const std::uint64_t sequence = slot.sequence();
      if (sequence <= view.taken || !slot.try_lock(sequence)) continue;
      const protocol::PartInfo info = slot.contents.parts[protocol::values];
      if (!locks_) slot.unlock();
      const Memory& source = memories_[{index, number}];
      if (source.generation == info.generation) {
        // The pause gives the client time to overwrite what is not locked.
        const auto* words = reinterpret_cast<const std::uint32_t*>(source.mapping.data());
        std::vector<std::uint32_t>& copy = arrays_[index];
        copy.assign(words, words + info.shape[0] / 2);
        std::this_thread::sleep_for(1ms);
        copy.insert(copy.end(), words + info.shape[0] / 2, words + info.shape[0]);
        torn_ += static_cast<unsigned>(copy.front() != copy.back());
        view.presented = view.taken = sequence;
      }
      slot.unlock();
    }
  }

  /// Returns false if it is too early. The last pixel counts the arrays whose ends differed.
  bool answer(protocol::SnapshotInfo request) {
    if (shared().views[request.view].taken < request.sequence) return false;
    std::vector<std::uint32_t> words = arrays_[request.view];
    words.push_back(torn_);
    const Descriptor file = make_memory_file(4 * words.size());
    std::memcpy(Mapping(file, 4 * words.size()).data(), words.data(), 4 * words.size());
    request.width = static_cast<int>(words.size());
    request.height = 1;
    channel_.send({.type = snapshot, .snapshot = request}, {}, file.get());
    return true;
  }

  Channel channel_{Descriptor(protocol::socket_descriptor)};
  Mapping state_;
  bool locks_ = true;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Memory> memories_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> arrays_;
  std::uint32_t torn_ = 0;
  std::vector<protocol::SnapshotInfo> asked_;
};

}  // namespace

int main() try { return StandIn().run(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 7;
}
