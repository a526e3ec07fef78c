#pragma once

#include <span>

#include "python/extension/objects.h"
#include "python/extension/shortcuts/shortcut.h"

// Reads through inmanta-core's proxies. They stay objects of its own classes, with its own fields.
// Only their context differs: it spells its path when something asks for that.
namespace floe::python {

// They are set before the first shortcut is made, and never freed.
struct ProxyClasses {
  static ProxyClasses& get();

  py::handle plain;
  py::handle sequence;
  py::handle dict;
  py::handle iterator;
  py::handle context;
  py::handle step;  // floe's subclass of that.
  SlotOf is_validated;
  SlotOf allows_references;
  SlotOf parent;
  SlotOf form;
  SlotOf key;
};

std::span<const NamedPath> proxy_paths();

// What a proxy of inmanta-core's own classes stands for. Null for any other object.
py::object behind_proxy(py::handle object);

// As DynamicProxy.return_value(). Null for what it is not certain of, such as an unknown or a
// reference.
py::object try_proxy_for(py::handle value, py::handle context);
// The same, but it leaves the rest to that method.
py::object proxy_for(py::handle value, py::handle context);

// As `getattr(proxy, name)`, given those two. Null for anything but a plain value of an attribute.
py::object try_attribute(py::handle proxy, py::handle name);

// Whether `getattr(proxy, name)` is certain to raise, as the relation is optional and empty.
bool is_empty_optional(py::handle proxy, py::handle name);

// A context that is not validated, and has `name` for its path.
py::object context_named(py::handle name);

// The fields of a proxy, which its class hides from Python's syntax.
enum class ProxyField : uint8_t { kInstance, kContext, kIsSequence, kDelegate };
// Null if it is not set.
py::object get_field(py::handle proxy, ProxyField field);
void set_field(py::handle proxy, ProxyField field, py::handle value);

}  // namespace floe::python
