#include "devices/device_loss.hpp"

#include <mutex>

namespace app {
namespace {

std::mutex mutex;
std::optional<DeviceLoss> recorded;
std::list<DeviceLossProbe::Probe> probes;

}  // namespace

DeviceLoss record_device_loss(DeviceLoss loss) {
  const std::scoped_lock lock(mutex);
  if (!recorded) recorded = loss;
  return loss;
}

std::optional<DeviceLoss> lost_device() {
  const std::scoped_lock lock(mutex);
  for (auto probe = probes.begin(); !recorded && probe != probes.end(); ++probe)
    recorded = (*probe)();
  return recorded;
}

DeviceLossProbe::DeviceLossProbe(Probe probe) {
  const std::scoped_lock lock(mutex);
  entry_ = probes.insert(probes.end(), std::move(probe));
}

DeviceLossProbe::~DeviceLossProbe() {
  const std::scoped_lock lock(mutex);
  if (!recorded) recorded = (*entry_)();
  probes.erase(entry_);
}

}  // namespace app
