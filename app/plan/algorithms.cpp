#include "plan/algorithms.hpp"

#include <algorithm>
#include <format>

#include "plan/ready_made.hpp"
#include "support/errors.hpp"

namespace app {
namespace {

using enum ArgumentType;

constexpr unsigned digit_bits = 8;
constexpr unsigned digits = 1U << digit_bits;

/// The index of each is its number in the kernels.
constexpr std::array word_types{Scalar::u32, Scalar::i32, Scalar::f32};

unsigned length_of(const Resource& resource) {
  return static_cast<unsigned>(element_count(resource.shape));
}

std::string described(const Resource& resource) {
  return std::format("'{}' is {} of {}", resource.name,
                     resource.kind == Kind::buffer ? "a buffer" : "an image",
                     type_name(resource.kind, resource.format));
}

/// Returns the number of the buffer's scalar type, which must have 32 bits.
std::int64_t require_words(const Resource& resource, std::string_view algorithm, bool vectors) {
  if (resource.kind != Kind::buffer || !resource.format.is_plain() ||
      (!vectors && resource.format.channels != 1)) {
    throw InputError(std::format("{} needs a buffer of float, int or uint{}, but {}", algorithm,
                                 vectors ? ", or of their vectors" : "", described(resource)));
  }
  return std::ranges::find(word_types, resource.format.scalar) - word_types.begin();
}

ResourceId add_scratch(Plan& plan, std::string name, ElementFormat format, ArrayShape shape) {
  return plan.add(Resource{std::move(name), Kind::buffer, format, std::move(shape)});
}

KernelId add_kernel(Plan& plan, std::string_view file, unsigned threads, Pass pass) {
  return plan.add(Kernel{.pass = std::move(pass),
                         .body = std::format("kernels/algorithms/{}.kernel", file),
                         .block = {threads}});
}

unsigned block_threads(const DeviceTraits& device, unsigned warps) {
  return std::max(32U, std::min({warps * device.warp_size, warps * 32, device.max_block_threads}));
}

/// Divides the elements of a scan or reduction into chunks of whole tiles, one for each block.
struct Chunks {
  Chunks(const DeviceTraits& device, ElementFormat format, unsigned length, unsigned most = 512)
      : threads(block_threads(device, 8)), items(16 / format.channels) {
    const unsigned tile = threads * items;
    size = std::min(length, divide_up(divide_up(length, tile), most) * tile);
  }

  [[nodiscard]] unsigned in(unsigned length) const { return divide_up(length, size); }

  unsigned threads;
  unsigned items;
  unsigned size = 0;
};

Algorithm::Step reduce_chunks(Plan& plan, std::string label, const Chunks& chunks, ResourceId from,
                              ResourceId to, ReduceOp op) {
  const Resource& source = plan.resources[from];
  const bool image = source.kind == Kind::image;
  const Extent extent = image ? source.extent() : Extent{};
  const unsigned length = length_of(source);
  Pass pass{.label = std::move(label),
            .constants = {{"OPERATION", static_cast<int>(op)},
                          {"ITEMS", chunks.items},
                          {"IMAGE_AXES", image ? std::ssize(source.shape) : 0},
                          {"CHANNELS", source.format.channels}},
            .bindings = {{"to", to, Use::write}, {"from", from}},
            .arguments = {{"count", i32}, {"chunk", i32}, {"width", i32}, {"height", i32}}};
  return {add_kernel(plan, "reduce", chunks.threads, std::move(pass)),
          chunks.in(length),
          {static_cast<int>(length), static_cast<int>(chunks.size), static_cast<int>(extent.width),
           static_cast<int>(extent.height)}};
}

/// `totals` is read to continue earlier chunks, or written to scan each chunk by itself.
Algorithm::Step scan_chunks(Plan& plan, std::string label, const Chunks& chunks, ResourceId from,
                            ResourceId to, const std::optional<Binding>& totals) {
  Pass pass{.label = std::move(label),
            .constants = {{"ITEMS", chunks.items},
                          {"IN_PLACE", from == to},
                          {"CONTINUES", totals && totals->use == Use::read},
                          {"KEEPS_TOTALS", totals && totals->use == Use::write}},
            .bindings = {{"to", to, from == to ? Use::read_write : Use::write}},
            .arguments = {{"count", i32}, {"outputs", i32}, {"chunk", i32}, {"chunks", i32}}};
  if (from != to) pass.bindings.push_back({"from", from});
  if (totals) pass.bindings.push_back(*totals);
  const unsigned count = length_of(plan.resources[from]);
  const unsigned outputs = length_of(plan.resources[to]);
  return {add_kernel(plan, "scan", chunks.threads, std::move(pass)),
          chunks.in(outputs),
          {static_cast<int>(count), static_cast<int>(outputs), static_cast<int>(chunks.size),
           static_cast<int>(chunks.in(count))}};
}

}  // namespace

Algorithm add_scan(Plan& plan, const DeviceTraits& device, const std::string& label,
                   ResourceId from, ResourceId to) {
  const Resource source = plan.resources.at(from);
  const Resource target = plan.resources.at(to);
  require_words(source, "a scan", true);
  if (target.kind != Kind::buffer || target.format != source.format) {
    throw InputError(std::format("a scan needs two buffers of one type, but {} and {}",
                                 described(source), described(target)));
  }
  if (length_of(target) < length_of(source)) {
    throw InputError(std::format("'{}' has {} elements, too few for a scan of the {} in '{}'",
                                 target.name, length_of(target), length_of(source), source.name));
  }
  const Chunks chunks(device, source.format, length_of(target));
  if (chunks.in(length_of(target)) == 1)
    return {{scan_chunks(plan, label, chunks, from, to, std::nullopt)}};
  const ResourceId totals =
      add_scratch(plan, label + "_totals", source.format, {chunks.in(length_of(source))});
  return {{reduce_chunks(plan, label + "_totals", chunks, from, totals, ReduceOp::sum),
           scan_chunks(plan, label, chunks, from, to, Binding{"totals", totals})}};
}

Algorithm add_reduce(Plan& plan, const DeviceTraits& device, const std::string& label,
                     ResourceId from, ResourceId to, ReduceOp op) {
  const Resource source = plan.resources.at(from);
  const Resource target = plan.resources.at(to);
  ElementFormat format = source.format;
  if (source.kind == Kind::image) {
    format.scalar = Scalar::f32;
  } else {
    require_words(source, "a reduction", true);
  }
  if (target.kind != Kind::buffer || target.format != format || from == to) {
    throw InputError(std::format("the reduction of '{}' needs another buffer of {}, but {}",
                                 source.name, type_name(Kind::buffer, format), described(target)));
  }
  const Chunks chunks(device, format, length_of(source));
  const unsigned count = chunks.in(length_of(source));
  if (count == 1) return {{reduce_chunks(plan, label, chunks, from, to, op)}};
  const ResourceId parts = add_scratch(plan, label + "_parts", format, {count});
  return {{reduce_chunks(plan, label + "_parts", chunks, from, parts, op),
           reduce_chunks(plan, label, Chunks(device, format, count, 1), parts, to, op)}};
}

Algorithm add_sort(Plan& plan, const DeviceTraits& device, const std::string& label,
                   ResourceId keys, std::optional<ResourceId> values, unsigned bits) {
  const Resource source = plan.resources.at(keys);
  const unsigned length = length_of(source);
  const std::int64_t key_type = require_words(source, "a sort", false);
  const std::int64_t value_type =
      values ? require_words(plan.resources.at(*values), "a sort", false) : 0;
  if (values == keys) throw InputError("a sort's keys and values must be different buffers");
  if (values && length_of(plan.resources[*values]) != length) {
    throw InputError(std::format("a sort needs one value for each key, but '{}' has {} and '{}' {}",
                                 plan.resources[*values].name, length_of(plan.resources[*values]),
                                 source.name, length));
  }
  if (bits < 32 && source.format.scalar == Scalar::f32)
    throw InputError(
        std::format("only integer keys can have fewer bits, but {}", described(source)));

  // Each tile writes a run of keys for each digit, and long runs are faster. Software drivers get
  // short tiles, since they compile long unrolled loops slowly.
  const bool software = device.device_class == DeviceClass::software;
  const unsigned threads = block_threads(device, software ? 8 : 16);
  const unsigned tile = threads * (software ? 4 : device.max_shared_bytes > 36000 ? 16 : 8);
  const unsigned tiles = divide_up(length, tile);
  const ElementFormat uints{Scalar::u32, 1};
  const ResourceId counts = add_scratch(plan, label + "_counts", uints, {digits, tiles});
  const ResourceId totals = add_scratch(plan, label + "_totals", uints, {digits});

  // Each digit moves the data between the given buffers and spare ones.
  std::vector<Binding> moved;
  std::array<std::vector<ResourceId>, 2> directions;
  const auto move = [&](const std::string& name, ResourceId id) {
    const ResourceId spare = add_scratch(plan, std::format("{}_{}", label, name),
                                         plan.resources[id].format, plan.resources[id].shape);
    moved.push_back({name, id, Use::read, {spare}});
    moved.push_back({"sorted_" + name, spare, Use::write, {id}});
    directions[0].insert(directions[0].end(), {id, spare});
    directions[1].insert(directions[1].end(), {spare, id});
  };
  move("keys", keys);
  if (values) move("values", *values);

  Pass pass{.label = label + "_count",
            .constants = {{"KEY", key_type}, {"ORDER", bits < 32 ? 0 : key_type}, {"TILE", tile}},
            .bindings = {moved.front(), {"counts", counts, Use::write}},
            .arguments = {{"count", i32}, {"shift", u32}, {"mask", u32}}};
  const KernelId count = add_kernel(plan, "count_digits", threads, pass);

  const Chunks rows(device, uints, tiles, 1);
  const Algorithm::Step scan = scan_chunks(plan, label + "_scan", rows, counts, counts,
                                           Binding{"totals", totals, Use::write});

  pass.label = label + "_scatter";
  if (values) pass.constants.push_back({"VALUE", value_type});
  pass.bindings = moved;
  pass.bindings.insert(pass.bindings.end(), {{"starts", counts}, {"totals", totals}});
  const KernelId scatter = add_kernel(plan, "scatter", threads, std::move(pass));

  Algorithm sort;
  const unsigned passes = divide_up(bits, digit_bits);
  for (unsigned i = 0; i < passes; ++i) {
    const unsigned shift = i * digit_bits;
    const std::vector<ArgumentValue> arguments{static_cast<int>(length), shift,
                                               (1U << std::min(digit_bits, bits - shift)) - 1};
    const std::vector<ResourceId>& bound = directions.at(i % 2);
    if (tiles > 1)
      sort.steps.insert(sort.steps.end(), {{count, tiles, arguments, {bound.front()}}, scan});
    sort.steps.push_back({scatter, tiles, arguments, bound});
  }
  for (std::size_t i = 0; passes % 2 == 1 && i < moved.size(); i += 2) {
    const KernelId copy = add_copy(plan, directions[1][i], directions[0][i]).kernel;
    sort.steps.push_back({copy, divide_up(length, plan.kernels[copy].block.x), {length, 1U, 1U}});
  }
  return sort;
}

}  // namespace app
