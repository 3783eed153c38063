#pragma once

#include "commands/outputs.hpp"
#include "data/video.hpp"
#include "data/write_queue.hpp"

namespace app {

/// Saves one output of a running scene.
class OutputWriter {
 public:
  /// Throws an InputError if the scene has no such resource, or the format cannot hold it.
  /// `max_bytes` limits the memory of the frames that wait to be written.
  OutputWriter(Simulation& simulation, const Output& output, std::size_t max_bytes);

  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] bool saves_picture() const { return id_ == simulation_.plan().display; }
  /// Tells whether the output shows something that only a frame's draws make.
  [[nodiscard]] bool needs_drawing() const;

  /// Reads the resource now. The file may be written later.
  void save();
  /// Waits for the files, and completes a video.
  void finish();
  /// Prints where the time of a sequence or video went.
  void report_times() const;

 private:
  [[nodiscard]] const Resource& resource() const { return simulation_.plan().resources[id_]; }
  void read_into(Array& array);

  Simulation& simulation_;
  const Output& output_;
  ResourceId id_;
  std::uint64_t frames_ = 0;
  std::optional<VideoWriter> video_;
  /// This is empty if the file is written while the resource is read. Its writes use `video_`.
  std::optional<WriteQueue> queue_;
};

}  // namespace app
