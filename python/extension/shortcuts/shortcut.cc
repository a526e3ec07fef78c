#include "python/extension/shortcuts/shortcut.h"

#include <array>
#include <cstddef>

#include "python/extension/session.h"

namespace floe::python {
namespace {

struct Shortcut {
  PyObject header;
  vectorcallfunc entry;
  FastPath path;
  PyObject* original;
};

Shortcut& as_shortcut(PyObject* object) { return *reinterpret_cast<Shortcut*>(object); }

// NOLINTNEXTLINE(bugprone-exception-escape): translating throws only without the GIL.
PyObject* call(PyObject* self, PyObject* const* arguments, size_t count, PyObject* names) noexcept
    try {
  const Shortcut& shortcut = as_shortcut(self);
  py::object result =
      shortcut.path({{arguments, static_cast<size_t>(PyVectorcall_NARGS(count))}, names});
  if (result || PyErr_Occurred() != nullptr) {
    return result.release().ptr();
  }
  return PyObject_Vectorcall(shortcut.original, arguments, count, names);
} catch (...) {
  py::detail::try_translate_exceptions();
  return nullptr;
}

PyObject* bind(PyObject* self, PyObject* instance, PyObject* /*type*/) {
  return instance == nullptr || instance == Py_None ? Py_NewRef(self)
                                                    : PyMethod_New(self, instance);
}

PyObject* get_attribute(PyObject* self, PyObject* name) {
  PyObject* const original = as_shortcut(self).original;
  if (PyUnicode_CompareWithASCIIString(name, "__wrapped__") == 0) {
    return Py_NewRef(original);
  }
  return PyObject_GetAttr(original, name);
}

void destroy(PyObject* self) {
  PyTypeObject* const type = Py_TYPE(self);
  Py_DECREF(as_shortcut(self).original);
  type->tp_free(self);
  Py_DECREF(type);
}

py::handle shortcut_type() {
  static std::array<PyMemberDef, 2> members = {
      {{"__vectorcalloffset__", Py_T_PYSSIZET, offsetof(Shortcut, entry), Py_READONLY, nullptr},
       {}}};
  static std::array<PyType_Slot, 6> slots = {
      {{Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
       {Py_tp_descr_get, reinterpret_cast<void*>(bind)},
       {Py_tp_getattro, reinterpret_cast<void*>(get_attribute)},
       {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
       {Py_tp_members, members.data()},
       {}}};
  static PyType_Spec spec = {"floe_inmanta._native.Shortcut", sizeof(Shortcut), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL |
                                 Py_TPFLAGS_METHOD_DESCRIPTOR | Py_TPFLAGS_IMMUTABLETYPE |
                                 Py_TPFLAGS_DISALLOW_INSTANTIATION,
                             slots.data()};
  static const py::handle kType = checked(PyType_FromSpec(&spec)).release();
  return kType;
}

}  // namespace

py::object make_shortcut(FastPath path, py::handle original) {
  py::object object = allocate(shortcut_type());
  Shortcut& shortcut = as_shortcut(object.ptr());
  shortcut.entry = call;
  shortcut.path = path;
  shortcut.original = original.inc_ref().ptr();
  return object;
}

}  // namespace floe::python
