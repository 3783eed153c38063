#include "commands/output_writer.hpp"

#include <format>
#include <iostream>

#include "data/batches.hpp"
#include "data/jpeg.hpp"
#include "data/npy.hpp"
#include "data/png.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

Scalar stored_scalar(const Resource& resource, FileType type) {
  if (type != FileType::npy) return Scalar::u8;
  return resource.kind == Kind::image && resource.format.scalar == Scalar::f16
             ? Scalar::f32
             : resource.format.scalar;
}

}  // namespace

OutputWriter::OutputWriter(Simulation& simulation, const Output& output, std::size_t max_bytes)
    : simulation_(simulation),
      output_(output),
      id_(output.resource.empty() ? simulation.plan().display
                                  : simulation.find_dumpable(output.resource)) {
  const Resource& saved = resource();
  const bool is_array = output.type == FileType::npy;
  const bool colors =
      saved.kind == Kind::image && saved.shape.size() == 2 && saved.format.channels == 4;
  if (!is_array && !colors) {
    throw InputError(std::format(
        "'{}' is not a colour image, so it cannot be a PNG, JPEG or video; dump it as .npy",
        saved.name));
  }
  if (output.type == FileType::mp4)
    video_.emplace(output.path, saved.extent().width, saved.extent().height);
  if (!is_array || (output.sequence && saved.bytes() <= max_bytes / 4)) {
    queue_.emplace(stored_scalar(saved, output.type), saved.array_shape(), video_.has_value(),
                   max_bytes);
  }
}

bool OutputWriter::needs_drawing() const {
  return output_.resource.empty() || resource().role != Role::state;
}

void OutputWriter::save() {
  const std::filesystem::path path = output_.path_at(simulation_.steps());
  ++frames_;
  if (!queue_) {
    return write_npy(
        path, resource().array_shape(), resource().format.scalar,
        stored_scalar(resource(), output_.type),
        [&](const Sink& sink) { simulation_.backend().read_in_parts(id_, sink); },
        resource().format.structure);
  }
  const auto write = [this, path, structure = resource().format.structure](const Array& array) {
    switch (output_.type) {
      case FileType::npy: return write_npy(path, array, structure);
      case FileType::png: return write_png(path, array);
      case FileType::jpeg: return write_jpeg(path, array);
      case FileType::mp4: return video_.value().add(array);
    }
  };
  queue_->add([this](Array& array) { read_into(array); }, write);
}

void OutputWriter::read_into(Array& array) {
  const Scalar scalar = resource().format.scalar;
  std::span<std::byte> rest = array.bytes;
  simulation_.backend().read_in_parts(id_, [&](std::span<const std::byte> part) {
    const std::size_t size = part.size() / size_of(scalar) * size_of(array.scalar);
    if (scalar == array.scalar) {
      copy_bytes(rest.data(), part);
    } else {
      convert(part, scalar, rest.first(size), array.scalar, Bytes::colours);
    }
    rest = rest.subspan(size);
  });
}

void OutputWriter::finish() {
  if (queue_) queue_->finish();
  if (video_) video_->finish();
}

void OutputWriter::report_times() const {
  if (!queue_ || frames_ < 2) return;
  const double per_frame = 1e3 / static_cast<double>(frames_);
  std::cerr << std::format(
      "tandem: each frame of {} took {:.1f} ms to render and read, and {:.1f} ms to encode {}\n",
      output_.option, queue_->fill_time().count() * per_frame,
      queue_->write_time().count() * per_frame,
      video_ ? "in ffmpeg" : std::format("on one of {} cores", core_count()));
}

}  // namespace app
