#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "plan/plan.hpp"

namespace app {

/// Finds the objects that a backend has made for each resource, so that the next backend of the
/// same kind can share them and need not copy their contents. The store itself owns nothing.
class ResourceStore {
 public:
  /// Stands for the objects that belong to no one resource. Those are always passed on.
  static constexpr ResourceId whole_plan = SIZE_MAX;

  ResourceStore() = default;
  /// Takes over from `previous` the resources in `kept`, which maps their old ids to their new
  /// ones.
  ResourceStore(const ResourceStore& previous, std::map<ResourceId, ResourceId> kept) {
    kept[whole_plan] = whole_plan;
    for (const auto& [key, object] : previous.objects_) {
      const auto [type, id, slot] = key;
      if (kept.contains(id)) objects_[{type, kept.at(id), slot}] = object;
    }
  }

  /// Returns the resource's object of this type, or null if there is none.
  template <class Object>
  [[nodiscard]] std::shared_ptr<Object> find(ResourceId id, unsigned slot) const {
    const auto found = objects_.find({typeid(Object), id, slot});
    return found == objects_.end() ? nullptr
                                   : std::static_pointer_cast<Object>(found->second.lock());
  }

  /// Returns the resource's object of this type, which is made from `arguments` if there is none.
  template <class Object, class... Arguments>
  std::shared_ptr<Object> get(ResourceId id, unsigned slot, Arguments&&... arguments) {
    std::shared_ptr<Object> object = find<Object>(id, slot);
    if (!object) object = std::make_shared<Object>(std::forward<Arguments>(arguments)...);
    objects_[{typeid(Object), id, slot}] = object;
    return object;
  }

 private:
  std::map<std::tuple<std::type_index, ResourceId, unsigned>, std::weak_ptr<void>> objects_;
};

}  // namespace app
