#include "python/extension/export/requirements.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "python/extension/export/core_classes.h"
#include "python/extension/session.h"

namespace floe::python {
namespace {

// A resource that others may require.
class Target {
 public:
  Target(py::handle id, py::handle resource)
      : id_(borrowed(id.ptr())), resource_(borrowed(resource.ptr())) {}

  [[nodiscard]] py::handle resource() const { return resource_; }

  // To hash an id, inmanta-core spells it. A union of sets reuses their hashes.
  void add_id_to(py::set& ids) {
    if (!only_id_) {
      only_id_ = checked(PyFrozenSet_New(py::make_tuple(id_).ptr()));
    }
    checked(PyNumber_InPlaceOr(ids.ptr(), only_id_.ptr()));
  }

 private:
  py::object id_;
  py::object resource_;
  py::object only_id_;
};

// Assigns to resources. inmanta-core's `__setattr__` only looks out for unknowns.
class Assigner {
 public:
  void assign(py::handle resource, py::handle name, py::handle value) const {
    if (py::getattr(py::type::handle_of(resource), "__setattr__"_name).is(inherited_)) {
      variables_of(resource)[name] = value;
    } else {
      py::setattr(resource, name, value);
    }
  }

 private:
  py::object inherited_ = CoreClasses().resource.attr("__setattr__");
};

void insert(py::set& set, py::handle item) {
  if (!set.add(item)) {
    throw py::error_already_set();
  }
}

// Whether it has two empty sets that it shares with nothing, and so needs no new ones.
bool has_no_requirements(py::handle resource) {
  const py::dict variables = variables_of(resource);
  return std::ranges::all_of(std::array{"requires"_name, "resource_requires"_name},
                             [&](py::handle name) {
                               PyObject* const set = PyDict_GetItem(variables.ptr(), name.ptr());
                               return set != nullptr && PySet_CheckExact(set) &&
                                      PySet_GET_SIZE(set) == 0 && Py_REFCNT(set) == 1;
                             });
}

const Instance& instance_of(py::handle object) {
  return Session::of(object).bridge().instance(object);
}

}  // namespace

py::list link_requirements(const py::dict& made) {
  absl::flat_hash_map<const Instance*, Target> targets;
  targets.reserve(made.size());
  for (const auto& [object, resource] : made) {
    targets.try_emplace(&instance_of(object), py::getattr(resource, "id"_name), resource);
  }
  const Assigner assigner;
  py::list doubtful;
  for (const auto& [object, resource] : made) {
    const Instance& instance = instance_of(object);
    const std::span<const Value> members =
        instance.members(instance.entity->find("requires")->slot);
    if (members.empty() && has_no_requirements(resource)) {
      continue;
    }
    py::set ids;
    py::set required;
    bool has_unknown = false;
    for (const Value member : members) {
      if (!member.is(Value::Tag::kInstance)) {
        has_unknown = true;
      } else if (const auto target = targets.find(&member.as_instance()); target != targets.end()) {
        target->second.add_id_to(ids);
        insert(required, target->second.resource());
      }
    }
    if (has_unknown || (ids.empty() && !members.empty())) {
      doubtful.append(object);
    }
    assigner.assign(resource, "resource_requires"_name, required);
    assigner.assign(resource, "requires"_name, ids);
  }
  return doubtful;
}

void resolve_requirements(const py::dict& resources, py::handle find_id) {
  absl::flat_hash_map<const PyObject*, Target> targets;
  targets.reserve(resources.size());
  for (const auto& [id, resource] : resources) {
    targets.try_emplace(id.ptr(), id, resource);
  }
  const py::object resource_class = CoreClasses().resource;
  const Assigner assigner;
  std::vector<Target*> found;
  for (const auto& [key, resource] : resources) {
    if (has_no_requirements(resource)) {
      continue;
    }
    const py::object given = resource.attr("requires"_name);
    bool has_only_keys = PySet_CheckExact(given.ptr());
    found.clear();
    py::set ids;
    py::set required;
    for (const py::handle item : given) {
      auto target = targets.find(item.ptr());
      has_only_keys &= target != targets.end();
      if (target == targets.end() && is_a(item, resource_class)) {
        target = targets.find(item.attr("id"_name).ptr());
      }
      if (target == targets.end()) {
        const py::object id = call(find_id, resource, item);
        insert(ids, id);
        insert(required, py::object(resources[id]));
      } else {
        found.push_back(&target->second);
        insert(required, target->second.resource());
      }
    }
    if (!has_only_keys) {
      for (Target* target : found) {
        target->add_id_to(ids);
      }
      assigner.assign(resource, "requires"_name, ids);
    }
    assigner.assign(resource, "resource_requires"_name, required);
  }
}

// A depth-first search with a stack of its own, as a chain may have any length.
bool has_cycle(const py::list& resources) {
  struct Visit {
    py::object resource;  // Null for the first, which leads to every resource.
    py::object remaining;
  };
  absl::flat_hash_map<const PyObject*, bool> is_on_path;
  is_on_path.reserve(resources.size());
  std::vector<Visit> path = {{{}, py::iter(resources)}};
  while (!path.empty()) {
    auto next = py::reinterpret_steal<py::object>(PyIter_Next(path.back().remaining.ptr()));
    if (!next) {
      if (PyErr_Occurred() != nullptr) {
        throw py::error_already_set();
      }
      is_on_path[path.back().resource.ptr()] = false;
      path.pop_back();
    } else if (const auto [seen, is_new] = is_on_path.try_emplace(next.ptr(), true); is_new) {
      py::object required = py::iter(next.attr("resource_requires"_name));
      path.push_back({std::move(next), std::move(required)});
    } else if (seen->second) {
      return true;
    }
  }
  return false;
}

}  // namespace floe::python
