#include "python/extension/export/resources.h"

#include <absl/cleanup/cleanup.h>
#include <absl/container/flat_hash_map.h>

#include <utility>
#include <vector>

#include "python/extension/export/core_classes.h"
#include "python/extension/export/field_reader.h"
#include "python/extension/export/ids.h"
#include "python/extension/export/plain_data.h"
#include "python/extension/export/references.h"
#include "python/extension/session.h"
#include "python/extension/shortcuts/proxies.h"

namespace floe::python {
namespace {

class Builder {
 public:
  explicit Builder(py::handle plan) : plan_(plan) {
    for (const py::handle field : plan.attr("fields")) {
      fields_.emplace_back(field);
    }
    if (!blank_.is_none()) {
      for (const auto& [name, value] : variables_of(blank_)) {
        if (PySet_CheckExact(value.ptr()) || PyDict_CheckExact(value.ptr())) {
          containers_.emplace_back(name, py::type::handle_of(value));
        }
      }
    }
  }

  py::object build(py::handle instance) {
    const Subject subject = subject_of(instance);
    const py::handle proxy = subject.proxy;
    if (blank_.is_none()) {
      return plan_.attr("create")(proxy);
    }
    resource_ = make_blank(identify(subject));
    collector_ = py::object();
    const py::dict variables = variables_of(resource_);
    fill(variables, subject);
    variables["references"_name] = collected("references"_name, "get_references_sorted"_name);
    variables["mutators"_name] = collected("mutators"_name, "get_mutators_sorted"_name);
    variables["model"_name] = proxy;
    return resource_;
  }

  // The exporter's own method keeps track of unknowns, and refuses a second resource with one id.
  void add(py::handle resource) {
    const py::object id = resource.attr("id"_name);
    if (blank_.is_none() || py::len(resource.attr("unknowns"_name)) > 0 ||
        !checked(Py_XNewRef(PyDict_SetDefault(resources_.ptr(), id.ptr(), resource.ptr())))
             .is(resource)) {
      exporter_.attr("add_resource")(resource);
      return;
    }
    states_[id_text(core_, id, IdForm::kWithoutVersion)] = available_;
    variables_of(resource)["is_undefined"_name] = Py_False;
  }

 private:
  // A context names the constructor, so the instances of one constructor can share theirs.
  Subject subject_of(py::handle object) {
    ValueBridge& bridge = Session::of(object).bridge();
    const Instance& instance = bridge.instance(object);
    py::object& context = contexts_[{instance.entity, instance.site}];
    if (!context) {
      context = plan_.attr("context")(object);
    }
    return {instance, bridge,
            may_bypass_proxies() ? proxy_for(object, context)
                                 : to_proxy_(object, py::arg("context") = context)};
  }

  py::object identify(const Subject& subject) {
    const py::handle proxy = subject.proxy;
    py::object agent = subject.proxy;
    for (const py::handle name : agent_path_) {
      agent = agent ? plain_attribute(agent, name) : agent;
    }
    if (!agent || !PyUnicode_CheckExact(agent.ptr())) {
      return plan_.attr("identify")(proxy);
    }
    py::object value;
    try {
      value = id_field_.read(subject, Py_None);
    } catch (const py::error_already_set& error) {
      return plan_.attr("identify_with")(proxy, py::none(), error.value());
    }
    return is_plain_scalar(value) ? make_id(core_, blank_id_, agent, py::str(value))
                                  : plan_.attr("identify_with")(proxy, value, py::none());
  }

  [[nodiscard]] py::object make_blank(py::handle id) const {
    const py::object variables = checked(PyDict_Copy(variables_of(blank_).ptr()));
    variables["id"_name] = id;
    for (const auto& [name, type] : containers_) {
      variables[name] = call(type);
    }
    py::object resource = allocate(py::type::handle_of(blank_));
    set_directly(resource, "__dict__"_name, variables);
    return resource;
  }

  // Proxies let references through only while the fields are read.
  void fill(const py::dict& variables, const Subject& subject) {
    const auto enter = [&](py::handle mode) {
      Py_XDECREF(PyContextVar_Set(proxy_mode_.ptr(), mode.ptr()));
    };
    enter(export_mode_);
    const absl::Cleanup leave = [&] { enter(plugin_mode_); };
    for (FieldReader& field : fields_) {
      try {
        DataPath path(field.name());
        variables[field.name()] = copy(field.read(subject, exporter_), path);
      } catch (const py::error_already_set& error) {
        py::setattr(resource_, field.name(),
                    plan_.attr("recover")(resource_, field.name(), error.value()));
      }
    }
  }

  // Copies what a getter or a proxy gave, without its proxies and references.
  py::object copy(py::handle value, DataPath& path) {
    return copy_data(value, path, [&](py::handle part) {
      const py::object data = data_behind(part);
      return data ? copy_from_model(data, path) : convert(part, path);
    });
  }

  py::object copy_from_model(py::handle value, DataPath& path) {
    return copy_data(value, path, [&](py::handle part) -> py::object {
      if (has_type(part, py::type::handle_of(ValueClasses::get().null))) {
        return py::none();
      }
      return convert(is_a(part, core_.reference) ? borrowed(part.ptr()) : call(to_proxy_, part),
                     path);
    });
  }

  // The list or dict of the model that a proxy stands for. Null for any other object.
  static py::object data_behind(py::handle object) {
    const py::object data = may_bypass_proxies() ? behind_proxy(object) : py::object();
    const ProxyClasses& proxies = ProxyClasses::get();
    const bool fits = data && (PyList_CheckExact(data.ptr())
                                   ? has_type(object, proxies.sequence)
                                   : has_type(object, proxies.dict) && is_plain_dict(data));
    return fits ? data : py::object();
  }

  // inmanta-core's collector judges every part that is neither plain nor a reference.
  py::object convert(py::handle part, const DataPath& path) {
    if (PyUnicode_Check(part.ptr()) || PyTuple_CheckExact(part.ptr())) {
      return borrowed(part.ptr());
    }
    if (!collector_) {
      collector_ = call(core_.collector, resource_);
    }
    if (!is_a(part, core_.reference)) {
      return collector_.attr("collect_references")(part, path.spell());
    }
    const py::object id = resource_.attr("id"_name);
    references_.collect(collector_, id_text(core_, id, IdForm::kWithoutVersion), path.spell(),
                        part);
    return py::none();
  }

  [[nodiscard]] py::object collected(py::handle name, py::handle sorting_method) const {
    if (!collector_) {
      return py::list();
    }
    py::object models = collector_.attr(name);
    if (!PyDict_CheckExact(models.ptr())) {
      return models;
    }
    return core_.sorts_references && py::len(models) > 1
               ? call(py::getattr(collector_, sorting_method))
               : checked(PyDict_Values(models.ptr()));
  }

  py::handle plan_;
  CoreClasses core_;
  py::object exporter_ = plan_.attr("exporter");
  py::dict resources_ = exporter_.attr("_resources");
  py::dict states_ = exporter_.attr("_resource_state");
  py::object available_ =
      py::module_::import("inmanta.const").attr("ResourceState").attr("available");
  py::object to_proxy_ = core_.proxies.attr("DynamicProxy").attr("return_value");
  py::object proxy_mode_ = core_.proxies.attr("global_proxy_mode");
  py::object export_mode_ = core_.proxies.attr("ProxyMode").attr("EXPORT");
  py::object plugin_mode_ = core_.proxies.attr("ProxyMode").attr("PLUGIN");

  py::object blank_ = plan_.attr("blank");
  py::object blank_id_ = py::getattr(blank_, "id", py::none());
  py::tuple agent_path_ = plan_.attr("agent_path");
  FieldReader id_field_{py::object(plan_.attr("id_field"))};
  std::vector<FieldReader> fields_;
  std::vector<std::pair<py::handle, py::handle>> containers_;  // The blank's, by name and type.
  absl::flat_hash_map<std::pair<const Entity*, Site>, py::object> contexts_;
  py::object is_plain_reference_ = plan_.attr("is_plain_reference");
  ReferenceSerializer references_{core_, is_plain_reference_};

  py::object resource_;   // The one that is being built.
  py::object collector_;  // Null until that resource needs one.
};

}  // namespace

void build_resources(py::handle plan, const py::list& instances, const py::dict& made) {
  Builder builder(plan);
  for (const py::handle instance : instances) {
    try {
      const py::object resource = builder.build(instance);
      made[instance] = resource;
      builder.add(resource);
    } catch (const py::error_already_set& error) {
      if (!error.matches(PyExc_Exception)) {
        throw;
      }
      plan.attr("skip_or_raise")(instance, error.value());
    }
    if (PyErr_CheckSignals() != 0) {
      throw py::error_already_set();
    }
  }
}

}  // namespace floe::python
