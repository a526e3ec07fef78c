#pragma once

#include <cstdint>

#include "python/extension/export/core_classes.h"

// The ids of resources, which inmanta-core spells anew for each hash and each comparison.
namespace floe::python {

// An id with the type, attribute and version of `pattern`. It raises if the release refuses a part.
py::object make_id(const CoreClasses& core, py::handle pattern, py::handle agent, py::handle value);

// As `resource_str()`, `resource_version_str()` and `str()`.
enum class IdForm : uint8_t { kWithoutVersion, kWithVersion, kShortest };
py::object id_text(const CoreClasses& core, py::handle id, IdForm form);

}  // namespace floe::python
