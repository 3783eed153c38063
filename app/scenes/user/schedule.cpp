#include "scenes/user/schedule.hpp"

#include "support/text.hpp"

namespace app::folder {
namespace {

constexpr std::size_t most_launches_in_substeps = 1000000;

}  // namespace

Schedule::Schedule(std::shared_ptr<const Description> scene, const Setup& setup, Extent viewport,
                   std::vector<Size3> sizes, Plan& plan)
    : scene_(std::move(scene)), viewport_(viewport), sizes_(std::move(sizes)) {
  const std::vector<PassEntry>& passes = scene_->passes;
  const bool steps = std::ranges::count(passes, When::step, &PassEntry::when) != 0;
  plan.work.unit = "threads";
  for (std::size_t index = 0; index < passes.size(); index += groups_.back().launches.size()) {
    const auto substeps = std::ranges::find(scene_->substeps, index, &Substeps::first_pass);
    add_group(substeps == scene_->substeps.end() ? Substeps{index} : *substeps, setup,
              passes[index].when == (steps ? When::step : When::draw), plan);
  }
}

void Schedule::add_group(const Substeps& substeps, const Setup& setup, bool workload, Plan& plan) {
  const auto passes = std::span(scene_->passes).subspan(substeps.first_pass, substeps.pass_count);
  std::set<ResourceId> swapped;
  for (const PassEntry& pass : passes) {
    for (const auto [id, access] : pass.touches) {
      if (access == Access::swap) swapped.insert(id);
    }
  }
  for (const ResourceId id : swapped) {
    if (!spares_.contains(id)) {
      Resource spare = plan.resources[id];
      spare.name = next_name(spare.name);
      spare.role = Role::scratch;
      const ResourceId added = plan.add(std::move(spare));
      spares_[id] = {added, add_copy(plan, added, id)};
    }
    plan.kernels[spares_[id].copy_back.kernel].workload |= workload;
  }

  Group& group = groups_.emplace_back(substeps.count);
  double threads = 0;
  for (const PassEntry& pass : passes) {
    for (const ResourceId id : pass.clears) {
      if (!clears_.contains(id)) clears_[id] = add_clear(plan, id);
      plan.kernels[clears_[id].kernel].workload |= workload;
    }
    const std::size_t first_kernel = plan.kernels.size();
    Launch& launch = group.launches.emplace_back(&pass);
    if (pass.add_algorithm) {
      launch.algorithm = pass.add_algorithm(plan, setup.device);
      threads += static_cast<double>(sizes_[pass.touches.front().resource].volume());
    } else if (pass.has_source()) {
      launch.kernel = plan.add(kernel_of(pass, swapped));
      plan.kernels.back().shared_bytes = pass.shared_bytes.evaluate(setup.parameters);
      const Size3 size = pass.threads.evaluate(setup.parameters, viewport_, pass.name);
      threads += static_cast<double>(size.volume()) * pass.repeat.evaluate(setup.parameters);
    }
    for (Kernel& kernel : std::span(plan.kernels).subspan(first_kernel)) kernel.workload = workload;
  }
  threads *= substep_count(group, setup.parameters);
  if (workload) plan.work.amount += threads;
}

/// Any resource in `swapped` may be in its spare when the kernel runs.
Kernel Schedule::kernel_of(const PassEntry& pass, const std::set<ResourceId>& swapped) const {
  Kernel kernel{{pass.name}, pass.kernel, pass.cuda, pass.glsl, pass.block};
  kernel.checked = true;
  kernel.entry = pass.entry;
  kernel.bind = pass.bind;
  if (pass.any_block) kernel.free_axes = static_cast<unsigned>(pass.threads.rank());
  for (const Value& value : pass.arguments) {
    kernel.pass.arguments.push_back({value.name, value.type});
    std::ranges::copy(value.constants, std::back_inserter(kernel.pass.constants));
  }
  for (const auto [id, access] : pass.touches) {
    // These are in the order of Access.
    constexpr std::array uses{Use::read, Use::write, Use::read_write, Use::read};
    const std::string& name = scene_->resources[id].name;
    std::vector<Binding>& bindings = kernel.pass.bindings;
    bindings.push_back({name, id, uses.at(static_cast<std::size_t>(access))});
    if (!swapped.contains(id)) continue;
    const ResourceId spare = spares_.at(id).resource;
    bindings.back().alternatives = {spare};
    if (access == Access::swap) bindings.push_back({next_name(name), spare, Use::write, {id}});
  }
  return kernel;
}

unsigned Schedule::substep_count(const Group& group, const Parameters& parameters) {
  const unsigned count = group.count.evaluate(parameters);
  std::size_t launches = 0;
  for (const Launch& launch : group.launches)
    launches += std::size_t{count} * launch.pass->repeat.evaluate(parameters);
  if (launches > most_launches_in_substeps) {
    throw InputError(std::format("{}: {} substeps make {} launches a frame, but the limit is {}",
                                 group.count.location(), count, launches,
                                 most_launches_in_substeps));
  }
  return count;
}

void Schedule::record(When when, const FrameInput& input, Frame& frame) const {
  for (const Group& group : groups_) {
    if (group.launches.front().pass->when != when) continue;
    const unsigned count = substep_count(group, input.parameters);
    Flipped flipped;
    for (unsigned substep = 0; substep < count; ++substep) {
      for (const Launch& launch : group.launches)
        record_launch(launch, {input, sizes_, 0, substep, count}, flipped, frame);
    }
    for (const ResourceId id : flipped) spares_.at(id).copy_back.record(frame);
  }
}

void Schedule::record_launch(const Launch& launch, ArgumentContext now, Flipped& flipped,
                             Frame& frame) const {
  const PassEntry& pass = *launch.pass;
  for (const ResourceId id : pass.clears) {
    flipped.erase(id);
    clears_.at(id).record(frame);
  }
  if (launch.algorithm) {
    for (const auto [id, access] : pass.touches) {
      if (flipped.erase(id) != 0) spares_.at(id).copy_back.record(frame);
    }
    launch.algorithm->record(frame);
  }
  if (!launch.kernel) return;
  const Size3 threads = pass.threads.evaluate(now.input.parameters, viewport_, pass.name);
  const unsigned repeats = pass.repeat.evaluate(now.input.parameters);
  for (; now.iteration < repeats; ++now.iteration) {
    std::vector<ArgumentValue> values;
    values.reserve(pass.arguments.size());
    for (const Value& value : pass.arguments) values.push_back(typed(value.type, value.at(now)));
    std::vector<ResourceId> bound;
    for (const auto [id, access] : pass.touches) {
      const bool in_spare = flipped.contains(id);
      bound.push_back(in_spare ? spares_.at(id).resource : id);
      if (access != Access::swap) continue;
      bound.push_back(in_spare ? id : spares_.at(id).resource);
      if (flipped.erase(id) == 0) flipped.insert(id);
    }
    frame.cover(*launch.kernel, threads, values, bound);
  }
}

}  // namespace app::folder
