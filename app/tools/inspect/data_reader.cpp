#include "tools/inspect/data_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <set>
#include <stdexcept>

namespace app {
namespace {

constexpr unsigned block = 256;
constexpr unsigned most_blocks = 1024;
constexpr unsigned bins = 64;
/// Every thread adds one digit of this size to a 32-bit counter, which must not overflow.
constexpr int digit_bits = 12;
constexpr unsigned sum_digits = 96 / digit_bits;
static_assert(std::uint64_t{block} * most_blocks << digit_bits <= UINT32_MAX);

/// This is what kernels/inspect/data.kernel writes for each series.
struct Result {
  double min;
  double max;
  std::uint32_t nans;
  std::uint32_t infinities;
  std::array<std::uint32_t, sum_digits> sum;
  std::array<std::uint32_t, bins> histogram;
};
constexpr unsigned result_words = sizeof(Result) / 4;
constexpr unsigned first_region_word = DataReader::most_series * result_words;

enum class Operation : unsigned { find_ranges, count_numbers, copy_region };

Statistics decode(const Result& result, Scalar scalar) {
  Statistics found{.nans = result.nans, .infinities = result.infinities};
  const double count = std::accumulate(result.histogram.begin(), result.histogram.end(), 0.0);
  if (count == 0) return found;
  found.min = result.min;
  found.max = result.max;
  long double sum = 0;
  for (int shift = 0; const std::uint32_t digit : result.sum)
    sum += std::ldexp(static_cast<long double>(digit), digit_bits * shift++);
  const int exponent = std::max(std::ilogb(std::max(-found.min, found.max)), -1022);
  found.mean = static_cast<double>(found.min + std::ldexp(sum / count, exponent - 61));

  found.histogram.assign(result.histogram.begin(), result.histogram.end());
  if (is_float(scalar) && found.min != found.max) {
    found.first_edge = found.min;
    found.bin_width = found.max / bins - found.min / bins;
  } else {
    found.first_edge = found.min - 0.5;
    found.bin_width = std::floor((found.max - found.min) / bins) + 1;
    found.histogram.resize(static_cast<std::size_t>((found.max - found.min) / found.bin_width) + 1);
  }
  return found;
}

Kernel kernel_for(const Resource& resource, ResourceId id, ResourceId ranges, ResourceId results) {
  const bool image = resource.kind == Kind::image;
  Pass pass{.label = "tandem_data",
            .constants = {{"IMAGE_AXES", image ? std::ssize(resource.shape) : 0},
                          {"BINS", bins},
                          {"SUM_DIGITS", sum_digits},
                          {"DIGIT_BITS", digit_bits}},
            .bindings = {{.name = "source", .resource = id, .as_words = !image},
                         {"block_ranges", ranges, Use::read_write},
                         {"results", results, Use::read_write}}};
  for (const char* name : {"job", "first_result", "elements", "first_element", "columns", "scalar",
                           "first_channel", "channels", "stride", "width", "height"})
    pass.arguments.push_back({name, ArgumentType::u32});
  return {.pass = std::move(pass), .body = "kernels/inspect/data.kernel", .block = {block}};
}

}  // namespace

DataReader::DataReader(Plan& plan, const std::vector<Series>& series) {
  std::set<ResourceId> sources;
  for (const Series& each : series) sources.insert(each.resource);
  // What kernels only write, gl-cuda lets CUDA discard. It would have to register that again for
  // each further part of a frame, so those resources are declared as read too.
  const std::vector<Accessors> accessors = accessors_of(plan);
  for (ResourceId id = 0; id < accessors.size(); ++id) {
    if (accessors[id].shared() && !accessors[id].kernel_reads) sources.insert(id);
  }
  const ResourceId ranges =
      plan.add(Resource{"tandem_data_ranges", Kind::buffer, {Scalar::u32, 4}, {most_blocks}});
  results_ = plan.add(Resource{"tandem_data_results",
                               Kind::buffer,
                               {Scalar::u32, 1},
                               {first_region_word + 2 * most_numbers}});

  // All buffers share one kernel, since it reads them as words.
  std::map<std::string, KernelId> by_type;
  for (const ResourceId id : sources) {
    const Resource& resource = plan.resources[id];
    const std::string type =
        resource.kind == Kind::buffer
            ? ""
            : type_name(resource.kind, resource.format) + std::to_string(resource.shape.size());
    if (!by_type.contains(type))
      by_type[type] = plan.add(kernel_for(resource, id, ranges, results_));
    kernels_[id] = by_type[type];
    plan.kernels[by_type[type]].pass.bindings.front().alternatives.push_back(id);
  }
}

bool DataReader::can_read(const Series& series) {
  const std::size_t words_per_number = series.scalar == Scalar::f64 ? 2 : 1;
  return series.size.volume() * series.stride * words_per_number <= UINT32_MAX;
}

void DataReader::record(const DataQuery& query, Frame& frame) const {
  const auto run = [&](Operation job, unsigned blocks, unsigned first_result,
                       const Region& region) {
    const Series& series = region.series;
    const std::vector<ArgumentValue> arguments{static_cast<unsigned>(job),
                                               first_result,
                                               region.columns * region.rows,
                                               static_cast<unsigned>(region.first_element),
                                               region.columns,
                                               static_cast<unsigned>(series.scalar),
                                               series.first_channel,
                                               series.channels,
                                               series.stride,
                                               series.size.x,
                                               series.size.y};
    frame.dispatch(kernels_.at(series.resource), {blocks}, arguments, std::array{series.resource});
  };
  if (query.measured.size() > most_series) throw std::logic_error("a query has too many series");
  for (unsigned word = 0; const Series& series : query.measured) {
    constexpr unsigned elements_per_thread = 16;
    const Region whole{series, 0, static_cast<unsigned>(series.size.volume())};
    const unsigned blocks =
        std::min(divide_up(whole.columns, block * elements_per_thread), most_blocks);
    run(Operation::find_ranges, blocks, word, whole);
    run(Operation::count_numbers, blocks, word, whole);
    word += result_words;
  }
  for (unsigned numbers = 0; const Region& region : query.regions) {
    const Size3 size = region.series.size;
    const std::size_t row = region.first_element / size.x;
    if (numbers + region.numbers() > most_numbers || row >= std::size_t{size.y} * size.z ||
        region.first_element % size.x + region.columns > size.x ||
        row % size.y + region.rows > size.y)
      throw std::logic_error("a query's region is too large, or lies outside its resource");
    run(Operation::copy_region, divide_up(region.numbers(), block), first_region_word + 2 * numbers,
        region);
    numbers += region.numbers();
  }
}

DataAnswer DataReader::read(Backend& backend, const DeviceTraits& device, const DataQuery& query,
                            const std::function<void(Frame&)>& more) const {
  Frame frame(backend.renderer().plan(), device.max_grid);
  frame.position.first = false;
  record(query, frame);
  if (more) more(frame);
  if (frame.commands() == 0) return {};
  backend.finish();
  backend.run(frame);
  backend.finish();

  const Array words = backend.read(results_);
  DataAnswer answer;
  for (const Series& series : query.measured)
    answer.statistics.push_back(
        decode(words.as<Result>()[answer.statistics.size()], series.scalar));
  std::span numbers = words.as<double>().subspan(first_region_word / 2);
  for (const Region& region : query.regions) {
    answer.regions.emplace_back(numbers.begin(), numbers.begin() + region.numbers());
    numbers = numbers.subspan(region.numbers());
  }
  return answer;
}

}  // namespace app
