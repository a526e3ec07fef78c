#include "python/extension/shortcuts/proxies.h"

#include <array>

#include "python/extension/session.h"
#include "python/extension/shortcuts/guard.h"

namespace floe::python {
namespace {

// How a step extends the path of its context. floe_inmanta.core.shortcuts spells them.
enum class Form : uint8_t { kSame, kAttribute, kItem, kName, kObject };

py::handle name_of(ProxyField field) {
  static const std::array<py::handle, 4> kNames = {
      PyUnicode_InternFromString("__instance"), PyUnicode_InternFromString("__context"),
      PyUnicode_InternFromString("__sequence"), PyUnicode_InternFromString("__delegate")};
  return kNames[static_cast<size_t>(field)];
}

bool is_scalar(py::handle value) {
  PyObject* const raw = value.ptr();
  return PyUnicode_Check(raw) || PyLong_Check(raw) || PyFloat_CheckExact(raw) || raw == Py_None;
}

bool is_null(py::handle value) {
  return has_type(value, py::type::handle_of(ValueClasses::get().null));
}

bool is_own_proxy(py::handle object) {
  const ProxyClasses& classes = ProxyClasses::get();
  return has_type(object, classes.plain) || has_type(object, classes.dict) ||
         has_type(object, classes.sequence) || has_type(object, classes.iterator);
}

bool is_own_context(py::handle object) {
  return object && (has_type(object, ProxyClasses::get().step) ||
                    has_type(object, ProxyClasses::get().context));
}

bool is_validated(py::handle context) {
  return ProxyClasses::get().is_validated.in(context).ptr() == Py_True;
}

// The class of its proxy, or null if it has none that is certain.
py::handle proxy_class_for(py::handle value) {
  const ProxyClasses& classes = ProxyClasses::get();
  if (has_type(value, ValueClasses::get().instance)) {
    return classes.plain;
  }
  if (PyList_CheckExact(value.ptr())) {
    return classes.sequence;
  }
  return PyDict_CheckExact(value.ptr()) ? classes.dict : py::handle();
}

py::object make_step(py::handle parent, Form form, py::handle key, bool validated,
                     py::handle allows_references = Py_None) {
  const ProxyClasses& classes = ProxyClasses::get();
  py::object step = allocate(classes.step);
  classes.is_validated.fill(step, validated ? Py_True : Py_False);
  classes.allows_references.fill(step, allows_references);
  classes.parent.fill(step, parent);
  classes.form.fill(step, py::int_(static_cast<int>(form)));
  classes.key.fill(step, key);
  return step;
}

py::object make_proxy(py::handle type, py::handle instance, py::handle context) {
  py::object proxy = allocate(type);
  set_field(proxy, ProxyField::kInstance, instance);
  set_field(proxy, ProxyField::kContext, context);
  return proxy;
}

// As `proxy._return_value(value, relative_path=...)`.
py::object part_of(py::handle proxy, py::handle value, Form form, py::handle key) {
  if (is_scalar(value)) {
    return borrowed(value.ptr());
  }
  if (is_null(value)) {
    return py::none();
  }
  const py::handle type = proxy_class_for(value);
  const py::object context = get_field(proxy, ProxyField::kContext);
  if (!type || !is_own_context(context)) {
    const py::object path = ProxyClasses::get().step.attr("spell")(static_cast<int>(form), key);
    return proxy.attr("_return_value")(value, py::arg("relative_path") = path);
  }
  // No annotation has checked the attributes of an instance.
  const bool validated = !type.is(ProxyClasses::get().plain) && is_validated(context);
  return make_proxy(type, value, make_step(context, form, key, validated));
}

// What the first argument stands for, if it is a proxy of this class and nothing is patched.
py::object target_of(const Arguments& arguments, size_t count, py::handle type) {
  const bool applies = arguments.are(count) && has_type(arguments[0], type) &&
                       Guard::of(Guard::Area::kProxies).is_intact();
  return applies ? get_field(arguments[0], ProxyField::kInstance) : py::object();
}

// What a read of an attribute is about. There is no instance if the read is not a plain one.
struct Read {
  Read(py::handle proxy, py::handle attribute) : name(attribute) {
    const std::array<PyObject*, 1> self = {proxy.ptr()};
    target = target_of({self, nullptr}, 1, ProxyClasses::get().plain);
    if (target && has_type(target, ValueClasses::get().instance) &&
        PyUnicode_CheckExact(name.ptr())) {
      py::object storage;
      const std::string_view text = view_of(name, storage);
      instance = text == "self" ? nullptr : Session::of(target).bridge().find_instance(target);
      field = instance == nullptr ? nullptr : instance->entity->find(text);
    }
  }

  // None for an empty optional relation, and null if it is not there yet.
  [[nodiscard]] py::object if_ready() const {
    return field == nullptr ? py::object() : Session::of(target).read_if_ready(*instance, *field);
  }
  // The same, but with an error for a plugin that has to wait.
  [[nodiscard]] py::object value() const {
    return field == nullptr ? py::object()
                            : Session::of(target).read_or_raise(target, *instance, *field);
  }

  py::handle name;
  py::object target;
  Instance* instance = nullptr;
  const Field* field = nullptr;
};

py::object raise(const py::object& error) {
  PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr());
  return {};
}

py::object read_attribute(const Arguments& arguments) {
  if (!arguments.are(2)) {
    return {};
  }
  const Read read(arguments[0], arguments[1]);
  if (read.instance != nullptr && read.field == nullptr) {
    return raise(py::handle(PyExc_AttributeError)(py::none(), read.name));
  }
  py::object value = read.value();
  if (value.is_none()) {
    return raise(Session::of(read.target).absence(read.target, *read.instance, *read.field));
  }
  return value ? part_of(arguments[0], value, Form::kAttribute, read.name) : value;
}

py::object allow_references(const Arguments& arguments) {
  const bool applies = arguments.are(1) && is_own_proxy(arguments[0]) &&
                       !has_type(arguments[0], ProxyClasses::get().iterator) &&
                       Guard::of(Guard::Area::kProxies).is_intact();
  const py::object target = applies ? get_field(arguments[0], ProxyField::kInstance) : py::object();
  const py::object context = target ? get_field(arguments[0], ProxyField::kContext) : py::object();
  if (!is_own_context(context)) {
    return {};
  }
  return make_proxy(py::type::handle_of(arguments[0]), target,
                    make_step(context, Form::kSame, Py_None, is_validated(context), Py_True));
}

py::object get_instance(const Arguments& arguments) {
  return arguments.are(1) ? get_field(arguments[0], ProxyField::kInstance) : py::object();
}

py::object get_entity(const Arguments& arguments) {
  const py::object target = target_of(arguments, 1, ProxyClasses::get().plain);
  const bool is_instance = target && has_type(target, ValueClasses::get().instance);
  return is_instance ? borrowed(ValueClasses::get().entity.in(target).ptr()) : py::object();
}

py::object hash(const Arguments& arguments) {
  const py::object target = target_of(arguments, 1, ProxyClasses::get().plain);
  return target ? py::object(py::int_(py::hash(target))) : py::object();
}

py::object equals(const Arguments& arguments) {
  const py::object target = target_of(arguments, 2, ProxyClasses::get().plain);
  if (!target || !has_type(target, ValueClasses::get().instance)) {
    return {};
  }
  if (has_type(arguments[1], ValueClasses::get().instance)) {
    return py::bool_(target.is(arguments[1]));
  }
  const py::object other = behind_proxy(arguments[1]);
  return other && has_type(other, ValueClasses::get().instance)
             ? py::object(py::bool_(target.is(other)))
             : py::object();
}

py::object read_item(const Arguments& arguments) {
  const py::object list = target_of(arguments, 2, ProxyClasses::get().sequence);
  if (!list || !PyList_CheckExact(list.ptr()) || !PyLong_CheckExact(arguments[1].ptr())) {
    return {};
  }
  const auto item =
      py::reinterpret_steal<py::object>(PyObject_GetItem(list.ptr(), arguments[1].ptr()));
  return item ? part_of(arguments[0], item, Form::kItem, arguments[1]) : item;
}

py::object read_entry(const Arguments& arguments) {
  const py::object dict = target_of(arguments, 2, ProxyClasses::get().dict);
  if (!dict || !PyDict_CheckExact(dict.ptr()) || !PyUnicode_CheckExact(arguments[1].ptr())) {
    return {};
  }
  const auto item =
      py::reinterpret_steal<py::object>(PyObject_GetItem(dict.ptr(), arguments[1].ptr()));
  return item ? part_of(arguments[0], item, Form::kItem, arguments[1]) : item;
}

template <py::handle ProxyClasses::* kClass>
py::object length(const Arguments& arguments) {
  const py::object target = target_of(arguments, 1, ProxyClasses::get().*kClass);
  return target ? py::object(py::int_(py::len(target))) : py::object();
}

template <py::handle ProxyClasses::* kClass>
py::object iterate(const Arguments& arguments) {
  const py::object target = target_of(arguments, 1, ProxyClasses::get().*kClass);
  const py::object context = target ? get_field(arguments[0], ProxyField::kContext) : py::object();
  if (!is_own_context(context)) {
    return {};
  }
  const py::object numbered =
      checked(PyObject_CallOneArg(reinterpret_cast<PyObject*>(&PyEnum_Type), target.ptr()));
  py::object iterator = make_proxy(ProxyClasses::get().iterator, numbered, context);
  set_field(iterator, ProxyField::kIsSequence,
            kClass == &ProxyClasses::sequence ? Py_True : Py_False);
  return iterator;
}

py::object next(const Arguments& arguments) {
  const py::object numbered = target_of(arguments, 1, ProxyClasses::get().iterator);
  if (!numbered || !Py_IS_TYPE(numbered.ptr(), &PyEnum_Type)) {
    return {};
  }
  const auto pair = py::reinterpret_steal<py::object>(PyIter_Next(numbered.ptr()));
  if (!pair) {
    if (PyErr_Occurred() == nullptr) {
      PyErr_SetNone(PyExc_StopIteration);
    }
    return {};
  }
  const py::handle item = PyTuple_GET_ITEM(pair.ptr(), 1);
  if (is_scalar(item)) {
    return borrowed(item.ptr());
  }
  const bool is_sequence = get_field(arguments[0], ProxyField::kIsSequence).ptr() == Py_True;
  return part_of(arguments[0], item, is_sequence ? Form::kItem : Form::kSame,
                 PyTuple_GET_ITEM(pair.ptr(), 0));
}

py::object return_value(const Arguments& arguments) {
  const py::handle context = arguments.are(2) ? Py_None : arguments.only_keyword("context");
  const bool applies =
      arguments.positional.size() == 2 && context && Guard::of(Guard::Area::kProxies).is_intact();
  return applies ? try_proxy_for(arguments[1], context) : py::object();
}

// Only a string or a number, which is most of what it is given.
py::object unwrap(const Arguments& arguments) {
  const bool applies = arguments.positional.size() == 2 && !arguments[1].is_none() &&
                       is_scalar(arguments[1]) &&
                       (arguments.names == nullptr || arguments.only_keyword("dynamic_context")) &&
                       Py_TYPE(arguments[1].ptr())->tp_flags & Py_TPFLAGS_IMMUTABLETYPE;
  return applies ? borrowed(arguments[1].ptr()) : py::object();
}

constexpr auto kPaths = std::to_array<NamedPath>({
    {"DynamicProxy.__getattr__", read_attribute},
    {"DynamicProxy.__hash__", hash},
    {"DynamicProxy.__eq__", equals},
    {"DynamicProxy._allow_references", allow_references},
    {"DynamicProxy._get_instance", get_instance},
    {"DynamicProxy._type", get_entity},
    {"DynamicProxy.return_value", return_value},
    {"DynamicProxy.unwrap", unwrap},
    {"SequenceProxy.__getitem__", read_item},
    {"SequenceProxy.__iter__", iterate<&ProxyClasses::sequence>},
    {"SequenceProxy.__len__", length<&ProxyClasses::sequence>},
    {"DictProxy.__getitem__", read_entry},
    {"DictProxy.__iter__", iterate<&ProxyClasses::dict>},
    {"DictProxy.__len__", length<&ProxyClasses::dict>},
    {"IteratorProxy.__next__", next},
});

}  // namespace

ProxyClasses& ProxyClasses::get() {
  static ProxyClasses classes;
  return classes;
}

std::span<const NamedPath> proxy_paths() { return kPaths; }

py::object behind_proxy(py::handle object) {
  return is_own_proxy(object) ? get_field(object, ProxyField::kInstance) : py::object();
}

py::object try_proxy_for(py::handle value, py::handle context) {
  if (is_scalar(value) || is_own_proxy(value)) {
    return borrowed(value.ptr());
  }
  if (is_null(value)) {
    return py::none();
  }
  const py::handle type = proxy_class_for(value);
  if (!type || (!context.is_none() && !is_own_context(context))) {
    return {};
  }
  const bool is_instance = type.is(ProxyClasses::get().plain);
  if (context.is_none()) {
    return make_proxy(type, value, make_step(Py_None, Form::kObject, value, !is_instance));
  }
  return is_instance && is_validated(context)
             ? make_proxy(type, value, make_step(context, Form::kSame, Py_None, false))
             : make_proxy(type, value, context);
}

py::object proxy_for(py::handle value, py::handle context) {
  py::object proxy = try_proxy_for(value, context);
  return proxy
             ? proxy
             : ProxyClasses::get().plain.attr("return_value")(value, py::arg("context") = context);
}

py::object try_attribute(py::handle proxy, py::handle name) {
  // A method of the proxy hides an attribute of its name.
  PyObject* const methods =
      reinterpret_cast<PyTypeObject*>(ProxyClasses::get().plain.ptr())->tp_dict;
  const py::object value =
      PyDict_Contains(methods, name.ptr()) == 0 ? Read(proxy, name).if_ready() : py::object();
  const bool is_plain =
      value && !value.is_none() && (is_scalar(value) || is_null(value) || proxy_class_for(value));
  return is_plain ? part_of(proxy, value, Form::kAttribute, name) : py::object();
}

bool is_empty_optional(py::handle proxy, py::handle name) {
  return Read(proxy, name).if_ready().is_none();
}

py::object context_named(py::handle name) { return make_step(Py_None, Form::kName, name, false); }

py::object get_field(py::handle proxy, ProxyField field) {
  PyObject* const value = PyObject_GenericGetAttr(proxy.ptr(), name_of(field).ptr());
  if (value == nullptr) {
    PyErr_Clear();
  }
  return py::reinterpret_steal<py::object>(value);
}

void set_field(py::handle proxy, ProxyField field, py::handle value) {
  if (PyObject_GenericSetAttr(proxy.ptr(), name_of(field).ptr(), value.ptr()) != 0) {
    throw py::error_already_set();
  }
}

}  // namespace floe::python
