#include "python/extension/shortcuts/bindings.h"

#include <pybind11/stl.h>

#include <algorithm>

#include "python/extension/export/bindings.h"
#include "python/extension/shortcuts/guard.h"
#include "python/extension/shortcuts/proxies.h"
#include "python/extension/shortcuts/template_proxies.h"

namespace floe::python {
namespace {

std::span<const NamedPath> paths_of(Guard::Area area) {
  switch (area) {
    case Guard::Area::kProxies:
      return proxy_paths();
    case Guard::Area::kTemplates:
      return template_paths();
    case Guard::Area::kCalls:
      break;
  }
  return {};
}

py::handle kept(py::handle owner, const char* name) {
  return py::object(owner.attr(name)).release();
}

void set_proxy_classes(py::handle module, py::handle step) {
  ProxyClasses::get() = {kept(module, "DynamicProxy"),
                         kept(module, "SequenceProxy"),
                         kept(module, "DictProxy"),
                         kept(module, "IteratorProxy"),
                         kept(module, "ProxyContext"),
                         step.inc_ref(),
                         {step, "validated"},
                         {step, "allow_reference_values"},
                         {step, "parent"},
                         {step, "form"},
                         {step, "key"}};
}

void set_template_classes(py::handle module, py::handle jinja_context, py::handle call_scope) {
  TemplateClasses::get() = {kept(module, "JinjaDynamicProxy"),
                            kept(module, "JinjaSequenceProxy"),
                            kept(module, "JinjaDictProxy"),
                            kept(module, "JinjaIteratorProxy"),
                            kept(module, "ResolverContext"),
                            kept(jinja_context, "resolve_or_missing"),
                            kept(module, "EmptyResolver"),
                            kept(module, "Undefined"),
                            call_scope.inc_ref(),
                            {call_scope, "_session"}};
}

}  // namespace

void define_shortcuts(py::module_& module) {
  py::enum_<Guard::Area>(module, "Area")
      .value("PROXIES", Guard::Area::kProxies)
      .value("TEMPLATES", Guard::Area::kTemplates)
      .value("CALLS", Guard::Area::kCalls);
  module.def("set_proxy_classes", &set_proxy_classes);
  module.def("set_template_classes", &set_template_classes);
  define_export(module);
  module.def("shortened_methods", [](Guard::Area area) {
    std::vector<std::string_view> names;
    std::ranges::transform(paths_of(area), std::back_inserter(names), &NamedPath::method);
    return names;
  });
  module.def("make_shortcut", [](Guard::Area area, size_t number, py::handle original) {
    return make_shortcut(paths_of(area)[number].path, original);
  });
  module.def("is_suspended", [](Guard::Area area) { return Guard::of(area).is_suspended(); });
  module.def("guard", [](Guard::Area area, py::dict originals, py::object is_harmless) {
    Guard::of(area).protect(std::move(originals), std::move(is_harmless));
  });
}

}  // namespace floe::python
