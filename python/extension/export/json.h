#pragma once

#include "python/extension/export/core_classes.h"

// JSON with the bytes that Python's `json.dumps` gives by default, since the ids of references
// are hashes of them. The models of references are written as their `model_dump()` would be.
namespace floe::python {

// As inmanta-core sends it, with `</` escaped. `encode_other` gives the JSON for any part that is
// not a model, a UUID, an unknown or one of JSON's own kinds.
py::bytes export_json(const CoreClasses& core, py::handle value, py::handle encode_other);

// With sorted keys. `value` must have no other part.
py::bytes canonical_json(const CoreClasses& core, py::handle value);

}  // namespace floe::python
