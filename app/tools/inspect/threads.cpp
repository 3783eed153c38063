#include "tools/inspect/threads.hpp"

#include "support/text.hpp"

namespace app {
namespace {

constexpr std::size_t vectors_per_record = 5;
static_assert(sizeof(ThreadRecord) == 16 * vectors_per_record);

// These ids follow the order of plan_threads().
constexpr ResourceId records_id = 0;
constexpr ResourceId launch_id = 1;

void require_within(const LaunchShape& shape, const BackendInfo& backend_info,
                    const DeviceTraits& device, std::size_t most_threads) {
  const LaunchLimits limits = launch_limits(backend_info, device);
  const auto require = [&](const std::string& what, std::size_t value, const std::string& name,
                           std::size_t limit) {
    if (value <= limit) return;
    throw InputError(std::format("{} is {}, past the limit of {} on {} ({})", what, value, limit,
                                 backend_info.name, name));
  };
  const auto require_axes = [&](const char* what, Size3 size, const std::string& name, Size3 most) {
    require(std::format("the {}'s x", what), size.x, name + "[0]", most.x);
    require(std::format("the {}'s y", what), size.y, name + "[1]", most.y);
    require(std::format("the {}'s z", what), size.z, name + "[2]", most.z);
  };
  require_axes("block", shape.block, limits.block_name, limits.block);
  require("the number of threads per block", shape.block.volume(), limits.threads_name,
          limits.threads);
  require_axes("grid", shape.grid, limits.grid_name, limits.grid);

  const std::size_t most = std::min(most_threads, device.max_buffer_bytes / sizeof(ThreadRecord));
  // In floating point, since the product can pass 64 bits.
  const double threads =
      static_cast<double>(shape.block.volume()) * shape.grid.x * shape.grid.y * shape.grid.z;
  if (threads > static_cast<double>(most)) {
    throw InputError(std::format(
        "the launch has {:.0f} threads, past the limit of {} that the inspector can record here",
        threads, most));
  }
}

}  // namespace

LaunchLimits launch_limits(const BackendInfo& backend_info, const DeviceTraits& device) {
  const auto named = [&](const char* grid, const char* block, const char* threads) {
    return LaunchLimits{grid,    device.max_grid,         block, device.max_block,
                        threads, device.max_block_threads};
  };
  if (backend_info.cuda) return named("maxGridSize", "maxThreadsDim", "maxThreadsPerBlock");
  if (backend_info.draws == Api::gl) {
    return named("GL_MAX_COMPUTE_WORK_GROUP_COUNT", "GL_MAX_COMPUTE_WORK_GROUP_SIZE",
                 "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS");
  }
  return named("maxComputeWorkGroupCount", "maxComputeWorkGroupSize",
               "maxComputeWorkGroupInvocations");
}

Plan plan_threads(const LaunchShape& shape, const DeviceTraits& device) {
  Plan plan;
  const std::size_t threads = shape.grid.volume() * shape.block.volume();
  plan.add(Resource{"records", Kind::buffer, {Scalar::u32, 4}, {threads, vectors_per_record}});
  plan.add(Resource{"launch", Kind::buffer, {Scalar::u32, 1}, {2}, Role::state});
  plan.display = plan.add(Resource{"picture", Kind::image, rgba8, {1, 1}, Role::output});
  plan.add(Kernel{.pass = {.label = "threads",
                           .constants = {{"TANDEM_SMS", device.sm_count}},
                           .bindings = {{"records", records_id, Use::write},
                                        {"launch", launch_id, Use::read_write}},
                           .arguments = {{"capacity", ArgumentType::u32}}},
                  .native_cuda = "kernels/inspect/threads.cu",
                  .native_glsl = "shaders/inspect/threads.comp",
                  .block = shape.block});
  return plan;
}

Launch record_launch(const BackendInfo& backend_info, Devices& devices, const LaunchShape& shape,
                     std::size_t most_threads) {
  const DeviceTraits device = open_backend(backend_info, devices);
  require_within(shape, backend_info, device, most_threads);
  const auto count = static_cast<unsigned>(shape.grid.volume() * shape.block.volume());
  const Plan plan = plan_threads(shape, device);
  const std::unique_ptr<Backend> backend = backend_info.create(devices, plan, {});
  Frame frame(plan, device.max_grid);
  frame.dispatch(0, shape.grid, {count});
  backend->run(frame);

  const Array totals = backend->read(launch_id);
  if (totals.at(0) != count)
    throw std::runtime_error(
        std::format("{} ran {} of {} threads", backend_info.name, totals.at(0), count));
  Launch launch{shape, totals.as<std::uint32_t>()[1]};
  const Array records = backend->read(records_id);
  launch.threads.reserve(count);
  for (std::uint32_t order = 0; const ThreadRecord& record : records.as<ThreadRecord>())
    launch.threads.push_back({record, order++});
  std::ranges::sort(launch.threads, {}, &ThreadRecord::global_index);
  return launch;
}

std::string id_text(std::uint32_t id, const char* otherwise) {
  return id == unknown_id ? otherwise : std::to_string(id);
}

std::string axes_text(Size3 axes) { return std::format("{}, {}, {}", axes.x, axes.y, axes.z); }

}  // namespace app
