#pragma once

#include <span>

#include "python/extension/objects.h"
#include "python/extension/shortcuts/shortcut.h"

// Reads through the proxies that `std` wraps around inmanta-core's for templates.
namespace floe::python {

// They are set each time that `std` is imported, and never freed.
struct TemplateClasses {
  static TemplateClasses& get();

  py::handle plain;
  py::handle sequence;
  py::handle dict;
  py::handle iterator;
  py::handle context;        // Jinja's, as `std` extends it.
  py::handle jinja_resolve;  // The method that this overrides.
  py::handle empty_resolver;
  py::handle undefined;
  py::handle call_scope;  // floe's resolver.
  SlotOf session;         // Of that.
};

std::span<const NamedPath> template_paths();

}  // namespace floe::python
