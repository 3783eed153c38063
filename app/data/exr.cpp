#include "data/exr.hpp"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfThreading.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstring>

#include "data/picture_limits.hpp"
#include "data/records.hpp"
#include "support/parallel.hpp"

namespace app {
namespace {

class Stream : public Imf::IStream {
 public:
  explicit Stream(const InputFile& file) : IStream(file.path().filename().c_str()), file_(file) {}

  bool read(char* bytes, int count) override {
    if (read(bytes, static_cast<std::uint64_t>(count), position_) != count)
      throw Iex::InputExc("it is truncated");
    return (position_ += static_cast<std::uint64_t>(count)) < file_.size();
  }
  std::int64_t read(void* bytes, std::uint64_t count, std::uint64_t offset) override try {
    count = std::min(count, file_.size() - std::min(offset, file_.size()));
    if (count != 0) file_.read(offset, {static_cast<std::byte*>(bytes), count});
    return static_cast<std::int64_t>(count);
  } catch (const InputError&) {
    return -1;  // The caller is C code.
  }
  [[nodiscard]] bool isStatelessRead() const override { return true; }
  std::int64_t size() override { return static_cast<std::int64_t>(file_.size()); }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  const InputFile& file_;
  std::uint64_t position_ = 0;
};

/// The channels that become one dataset: one, or red, green, blue and alpha.
struct Layer {
  std::string name;
  int part = 0;
  std::vector<std::string> channels;
  /// The channels are luminance and subsampled chroma, which only Imf::RgbaInputFile converts.
  bool has_chroma = false;
};

void add_layers(const Imf::Header& header, int part, const std::string& part_name,
                std::vector<Layer>& layers) {
  const Imf::ChannelList& channels = header.channels();
  const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
  if (part == 0 && has("Y") && has("RY") && has("BY")) {
    layers.push_back({part_name, part, {"R", "G", "B", "A"}, true});
    return;
  }
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    const std::string prefix = name.substr(0, name.rfind('.') + 1);
    const auto spelled = [&](char letter) {
      const std::string lower = prefix + static_cast<char>(std::tolower(letter));
      return has(lower) ? lower : prefix + letter;
    };
    Layer layer{name, part, {spelled('R'), spelled('G'), spelled('B'), spelled('A')}};
    if (std::ranges::count(layer.channels, name) != 0 &&
        std::all_of(layer.channels.begin(), layer.channels.end() - 1, has)) {
      if (name != layer.channels.front()) continue;
      layer.name = prefix.substr(0, prefix.size() - 1);
    } else {
      layer.channels = {name};
    }
    if (!part_name.empty())
      layer.name = layer.name.empty() ? part_name : part_name + '.' + layer.name;
    // The main picture comes first.
    layers.insert(layer.name.empty() ? layers.begin() : layers.end(), std::move(layer));
  }
}

Dataset read_layer(const InputFile& file, Imf::MultiPartInputFile& parts, const Layer& layer,
                   const ReadOptions& options) {
  const Imf::Header& header = parts.header(layer.part);
  if (header.hasType() && Imf::isDeepData(header.type()))
    throw InputError("it holds deep data; flatten it first");
  if (!parts.partComplete(layer.part)) throw InputError("it is truncated");
  const Imath::Box2i window = header.dataWindow();
  const auto side = [](std::int64_t first, std::int64_t last) {
    return static_cast<std::size_t>(last - first + 1);
  };
  ArrayShape shape{side(window.min.y, window.max.y), side(window.min.x, window.max.x)};
  // The best of the codecs stores about this many equal pixels in a byte.
  constexpr double most_pixels_per_byte = 1 << 16;
  require_plausible_picture(shape[1], shape[0], file.size(), most_pixels_per_byte);
  const bool is_picture = layer.channels.size() > 1;
  if (is_picture) shape.push_back(4);
  if (options.check_shape) options.check_shape(shape);

  Imf::PixelType type = Imf::HALF;
  for (const std::string& name : layer.channels) {
    const Imf::Channel* channel = header.channels().findChannel(name);
    if (channel != nullptr && channel->type != Imf::HALF && !layer.has_chroma)
      type = is_picture ? Imf::FLOAT : channel->type;
  }
  const Scalar scalar = type == Imf::HALF    ? Scalar::f16
                        : type == Imf::FLOAT ? Scalar::f32
                                             : Scalar::u32;
  file.expect_array(shape, scalar);
  Dataset dataset{.form = is_picture ? Dataset::Form::picture : Dataset::Form::array,
                  .name = layer.name,
                  .type = std::format("{} EXR", number_type(scalar).name),
                  .values = {scalar, shape},
                  .is_linear = is_picture};
  const std::size_t pixel = layer.channels.size() * size_of(scalar);
  Imf::FrameBuffer buffer;
  for (std::size_t i = 0; i < layer.channels.size(); ++i) {
    buffer.insert(layer.channels[i],
                  Imf::Slice::Make(type, &dataset.values.bytes[i * size_of(scalar)], window, pixel,
                                   pixel * shape[1], 1, 1, i == 3 ? 1 : 0));
  }
  if (layer.has_chroma) {
    Stream stream(file);
    Imf::RgbaInputFile converter(stream);
    converter.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(buffer["R"].base), 1, shape[1]);
    converter.readPixels(window.min.y, window.max.y);
  } else {
    Imf::InputPart part(parts, layer.part);
    part.setFrameBuffer(buffer);
    part.readPixels(window.min.y, window.max.y);
  }
  return dataset;
}

}  // namespace

std::vector<Dataset> read_exr(const InputFile& file, const ReadOptions& options) try {
  [[maybe_unused]] static const bool threads_started =
      (Imf::setGlobalThreadCount(static_cast<int>(core_count())), true);
  Stream stream(file);
  // By default the library prints its errors as well as throwing them.
  const auto quiet = [](exr_const_context_t, exr_result_t, const char*) {};
  Imf::MultiPartInputFile parts(
      stream.fileName(), Imf::ContextInitializer().setInputStream(&stream).setErrorHandler(quiet));
  std::vector<Layer> layers;
  for (int part = 0; part < parts.parts(); ++part) {
    const Imf::Header& header = parts.header(part);
    add_layers(header, part, parts.parts() > 1 && header.hasName() ? header.name() : "", layers);
  }
  if (layers.empty()) throw InputError("it has no channels");
  std::vector<std::string> names(layers.size());
  std::ranges::transform(layers, names.begin(), &Layer::name);
  if (options.choose) names = options.choose(std::move(names));
  std::vector<Dataset> datasets;
  for (const Layer& layer : layers) {
    if (std::ranges::count(names, layer.name) != 0)
      datasets.push_back(read_layer(file, parts, layer, options));
  }
  return datasets;
} catch (const Iex::BaseExc& error) {
  throw InputError(std::string("it is truncated or damaged: ") + error.what());
}

}  // namespace app
