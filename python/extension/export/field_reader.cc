#include "python/extension/export/field_reader.h"

#include "python/extension/export/core_classes.h"
#include "python/extension/shortcuts/guard.h"
#include "python/extension/shortcuts/proxies.h"

namespace floe::python {

bool may_bypass_proxies() { return Guard::of(Guard::Area::kProxies).is_intact(); }

py::object plain_attribute(py::handle proxy, py::handle name) {
  return may_bypass_proxies() ? try_attribute(proxy, name) : py::object();
}

FieldReader::FieldReader(py::handle field)
    : name_(field.attr("name")),
      getter_(field.attr("getter")),
      prefers_attribute_(field.attr("prefers_attribute").cast<bool>()) {}

py::object FieldReader::read(const Subject& subject, py::handle exporter) {
  if (prefers_attribute_ && may_bypass_proxies()) {
    if (py::object value = read_from_model(subject, exporter)) {
      return value;
    }
  }
  return getter_.is_none() ? py::getattr(subject.proxy, name_)
                           : call(getter_, exporter, subject.proxy);
}

py::object FieldReader::read_from_model(const Subject& subject, py::handle exporter) {
  if (entity_ != subject.instance.entity) {
    entity_ = subject.instance.entity;
    attribute_ = entity_->find(to_utf8(name_));
  }
  if (attribute_ == nullptr) {
    if (!default_ && !getter_.is_none()) {
      default_ = call(getter_, exporter, subject.proxy);
    }
    return default_;
  }
  if (attribute_->attribute->is_delayed()) {
    return {};
  }
  switch (const Value value = subject.instance.slot(attribute_->slot); value.tag()) {
    case Value::Tag::kNull:
      return py::none();
    case Value::Tag::kBool:
    case Value::Tag::kInteger:
    case Value::Tag::kFloat:
    case Value::Tag::kString:
      return subject.bridge.to_python(value);
    default:
      return {};
  }
}

}  // namespace floe::python
