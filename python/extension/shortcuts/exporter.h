#pragma once

#include <span>

#include "python/extension/shortcuts/shortcut.h"

// The inner loops of inmanta-core's exporter.
namespace floe::python {

// They are set before the first shortcut is made, and never freed.
struct ExporterClasses {
  static ExporterClasses& get();

  py::handle collector;
  py::handle sub_collector;
  py::handle id;
  // Does what inmanta-core does if a getter raises, given that, the entity and the field.
  py::handle after_error;
};

std::span<const NamedPath> exporter_paths();

}  // namespace floe::python
