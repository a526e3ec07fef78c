#pragma once

#include "model/instance.h"
#include "python/extension/objects.h"
#include "python/extension/value_bridge.h"

namespace floe::python {

// While a module has patched the proxies, each read must go through them.
bool may_bypass_proxies();

// As `getattr(proxy, name)`. Null unless the attribute has a plain value.
py::object plain_attribute(py::handle proxy, py::handle name);

// The instance that a resource is made from.
struct Subject {
  const Instance& instance;
  ValueBridge& bridge;
  py::object proxy;
};

// Gets the value of one field of a resource class, from its getter or from the model.
class FieldReader {
 public:
  // `field` is a floe_inmanta.export.plan.Field.
  explicit FieldReader(py::handle field);

  [[nodiscard]] py::handle name() const { return name_; }
  py::object read(const Subject& subject, py::handle exporter);

 private:
  // Null if the model does not decide the value alone.
  py::object read_from_model(const Subject& subject, py::handle exporter);

  py::str name_;
  py::object getter_;  // None if the field is the attribute of its name.
  bool prefers_attribute_;
  // The entity of the last instance, as the next instance mostly has the same.
  const Entity* entity_ = nullptr;
  const Field* attribute_ = nullptr;
  py::object default_;  // What the getter gives for an entity without the attribute.
};

}  // namespace floe::python
