#include "model/snapshot.h"

#include <algorithm>

namespace floe {

uint64_t Snapshot::greatest_weight() const {
  uint64_t greatest = 0;
  for (const Namespace& space : namespaces) {
    for (const Variable& variable : space.variables) {
      greatest = std::max(greatest, variable.value.weight());
    }
  }
  for (const Instance* instance : instances) {
    for (const Field& field : instance->entity->fields) {
      const Value value = instance->slot(field.slot);
      greatest = std::max(greatest, value.is(Value::Tag::kString) ? 0 : value.weight());
    }
  }
  return greatest;
}

}  // namespace floe
