#include "python/extension/shortcuts/template_proxies.h"

#include <array>

#include "python/extension/session.h"
#include "python/extension/shortcuts/guard.h"
#include "python/extension/shortcuts/proxies.h"

namespace floe::python {
namespace {

bool is_intact() {
  return Guard::of(Guard::Area::kProxies).is_intact() &&
         Guard::of(Guard::Area::kTemplates).is_intact();
}

// Null if the object has no such twin.
py::handle twin_class(py::handle object) {
  const ProxyClasses& inner = ProxyClasses::get();
  const TemplateClasses& outer = TemplateClasses::get();
  for (const auto& [own, twin] :
       {std::pair(inner.plain, outer.plain), std::pair(inner.dict, outer.dict),
        std::pair(inner.sequence, outer.sequence), std::pair(inner.iterator, outer.iterator)}) {
    if (has_type(object, own)) {
      return twin;
    }
  }
  return {};
}

// Null if it is a proxy of some other class.
py::object try_wrap(py::handle value) {
  const py::handle type = twin_class(value);
  if (!type) {
    const bool is_proxy = PyObject_TypeCheck(
        value.ptr(), reinterpret_cast<PyTypeObject*>(ProxyClasses::get().plain.ptr()));
    return is_proxy ? py::object() : borrowed(value.ptr());
  }
  const py::object instance = get_field(value, ProxyField::kInstance);
  const py::object context = get_field(value, ProxyField::kContext);
  if (!instance || !context) {
    return {};
  }
  py::object twin = allocate(type);
  set_field(twin, ProxyField::kInstance, instance);
  set_field(twin, ProxyField::kContext, context);
  set_field(twin, ProxyField::kDelegate, value);
  return twin;
}

// Takes over the result of a call of the C API, and lets its error pass.
py::object wrap_result(PyObject* result) {
  const auto value = py::reinterpret_steal<py::object>(result);
  if (!value) {
    return {};
  }
  py::object twin = try_wrap(value);
  return twin ? twin : TemplateClasses::get().plain.attr("wrap")(value);
}

// The proxy that the first argument wraps, if it is one of `std`'s own and nothing is patched.
py::object delegate_of(const Arguments& arguments, size_t count) {
  const TemplateClasses& classes = TemplateClasses::get();
  const bool applies =
      arguments.are(count) &&
      (has_type(arguments[0], classes.plain) || has_type(arguments[0], classes.dict) ||
       has_type(arguments[0], classes.sequence) || has_type(arguments[0], classes.iterator));
  return applies && is_intact() ? get_field(arguments[0], ProxyField::kDelegate) : py::object();
}

py::object read_attribute(const Arguments& arguments) {
  const py::object delegate = delegate_of(arguments, 2);
  const py::object target = delegate ? behind_proxy(delegate) : py::object();
  if (!target || !PyUnicode_CheckExact(arguments[1].ptr())) {
    return {};
  }
  if (PyDict_CheckExact(target.ptr()) || PyList_CheckExact(target.ptr())) {
    // Jinja asks for an attribute before it asks for an item, so this mostly raises.
    Py_XDECREF(PyObject_GetAttr(target.ptr(), arguments[1].ptr()));
    return {};
  }
  py::object value = try_attribute(delegate, arguments[1]);
  return value ? wrap_result(value.release().ptr()) : py::object();
}

// What a template gets for an empty optional relation. An error shows its text.
py::object undefined_for(py::handle instance, py::handle name) {
  const py::object hint =
      checked(PyUnicode_FromFormat("variable %U not set on %S", name.ptr(), instance.ptr()));
  return TemplateClasses::get().undefined(hint, instance, name);
}

// `a.b` in a template. It spares a dict an exception, and each read the wrapper of `files`.
py::object read_in_template(const Arguments& arguments) {
  if (!arguments.are(3) || !PyUnicode_CheckExact(arguments[2].ptr())) {
    return {};
  }
  const py::handle proxy = arguments[1];
  const py::handle name = arguments[2];
  const py::object delegate = delegate_of({arguments.positional.subspan(1), nullptr}, 2);
  const auto has_method = [&](py::handle object) {
    return _PyType_Lookup(Py_TYPE(object.ptr()), name.ptr()) != nullptr;
  };
  if (!delegate || has_method(proxy)) {
    return {};
  }
  const py::object target = behind_proxy(delegate);
  if (target && PyDict_CheckExact(target.ptr())) {
    const bool is_item = !has_method(target) && PyDict_GetItem(target.ptr(), name.ptr()) != nullptr;
    return is_item ? wrap_result(PyObject_GetItem(delegate.ptr(), name.ptr())) : py::object();
  }
  if (py::object value = try_attribute(delegate, name)) {
    return wrap_result(value.release().ptr());
  }
  return is_empty_optional(delegate, name) ? undefined_for(target, name) : py::object();
}

py::object read_item(const Arguments& arguments) {
  const py::object delegate = delegate_of(arguments, 2);
  return delegate ? wrap_result(PyObject_GetItem(delegate.ptr(), arguments[1].ptr()))
                  : py::object();
}

py::object iterate(const Arguments& arguments) {
  const py::object delegate = delegate_of(arguments, 1);
  return delegate ? wrap_result(PyObject_GetIter(delegate.ptr())) : py::object();
}

py::object length(const Arguments& arguments) {
  const py::object delegate = delegate_of(arguments, 1);
  return delegate ? py::object(py::int_(py::len(delegate))) : py::object();
}

py::object next(const Arguments& arguments) {
  const py::object delegate = delegate_of(arguments, 1);
  if (!delegate || !has_type(delegate, ProxyClasses::get().iterator)) {
    return {};
  }
  return wrap_result(Py_TYPE(delegate.ptr())->tp_iternext(delegate.ptr()));
}

py::object wrap(const Arguments& arguments) {
  return arguments.are(2) && arguments[0].is(TemplateClasses::get().plain) && is_intact()
             ? try_wrap(arguments[1])
             : py::object();
}

py::object return_value(const Arguments& arguments) {
  const py::handle context = arguments.only_keyword("context");
  if (arguments.positional.size() != 2 || !arguments[0].is(TemplateClasses::get().plain) ||
      !context || context.is_none() || !is_intact()) {
    return {};
  }
  py::object proxy = try_proxy_for(arguments[1], context);
  return proxy ? wrap_result(proxy.release().ptr()) : proxy;
}

// A variable of a template.
py::object resolve(const Arguments& arguments) {
  const TemplateClasses& classes = TemplateClasses::get();
  if (!arguments.are(2) || !has_type(arguments[0], classes.context) ||
      !PyUnicode_CheckExact(arguments[1].ptr()) || !is_intact()) {
    return {};
  }
  static const py::handle kParent = PyUnicode_InternFromString("parent");
  static const py::handle kResolver = PyUnicode_InternFromString("{{resolver");
  static const py::handle kScope = PyUnicode_InternFromString("_scope");
  const py::object resolver = arguments[0].attr(kParent)[kResolver];
  if (has_type(resolver, classes.empty_resolver)) {
    return classes.jinja_resolve(arguments[0], arguments[1]);
  }
  if (!has_type(resolver, classes.call_scope)) {
    return {};
  }
  auto& session = classes.session.in(resolver).cast<Session&>();
  py::object storage;
  const std::string_view name = view_of(arguments[1], storage);
  const py::object value = session.lookup(resolver.attr(kScope).cast<const ScopeHandle&>(), name);
  if (value.is_none()) {
    return classes.jinja_resolve(arguments[0], arguments[1]);
  }
  // Null may be an empty optional relation.
  if (value.is(ValueClasses::get().null)) {
    return {};
  }
  py::object proxy = try_proxy_for(value, context_named(arguments[1]));
  return proxy ? wrap_result(proxy.release().ptr()) : proxy;
}

constexpr auto kPaths = std::to_array<NamedPath>({
    {"Environment.getattr", read_in_template},
    {"JinjaDynamicProxy.__getattr__", read_attribute},
    {"JinjaDynamicProxy.wrap", wrap},
    {"JinjaDynamicProxy.return_value", return_value},
    {"JinjaGetItemProxy.__getitem__", read_item},
    {"JinjaGetItemProxy.__iter__", iterate},
    {"JinjaGetItemProxy.__len__", length},
    {"JinjaIteratorProxy.__next__", next},
    {"ResolverContext.resolve_or_missing", resolve},
});

}  // namespace

TemplateClasses& TemplateClasses::get() {
  static TemplateClasses classes;
  return classes;
}

std::span<const NamedPath> template_paths() { return kPaths; }

}  // namespace floe::python
