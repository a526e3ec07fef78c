#include "python/extension/descriptions.h"

#include <pybind11/stl.h>

#include <algorithm>
#include <string>

#include "compiler/diagnostics/masking.h"
#include "compiler/diagnostics/render.h"
#include "python/extension/value_bridge.h"

namespace floe::python {
namespace {

py::object path_text(const std::string& path) {
  return checked(PyUnicode_DecodeFSDefaultAndSize(path.data(), std::ssize(path)));
}

}  // namespace

py::object message_text(const std::string& message) {
  return checked(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

py::object tuple_class(const char* name) {
  return py::module_::import("floe_inmanta.descriptions").attr(name);
}

py::object describe_type(const Type& type) {
  Type base = type;
  base.is_list = false;
  base.is_nullable = false;
  return py::make_tuple(base.name(), type.is_list, type.is_nullable);
}

py::object describe_place(Span span, const SourceMap& sources) {
  if (!span.is_located()) {
    return py::none();
  }
  const Position start = sources.position(span.begin);
  const Position end = sources.position(span.end);
  return py::make_tuple(path_text(start.file->path), start.line, start.column, end.line, end.column,
                        py::make_tuple(span.begin, span.end));
}

py::object describe_project(const Project& project) {
  py::list modules;
  for (const Module& module : project.modules) {
    if (module.layout != Module::Layout::kBuiltIn) {
      modules.append(module.name);
    }
  }
  return tuple_class("Project")(path_text(project.root), path_text(project.working_folder),
                                path_text(project.main_file),
                                path_text(project.units.front().file->source->path), modules,
                                project.dialect.std == Dialect::Std::kKnown);
}

py::object describe_diagnostic(Diagnostic diagnostic, const SourceMap& sources,
                               const Secrets& secrets, ValueBridge* bridge) {
  mask_secrets(diagnostic, secrets);
  const DiagnosticDetails about =
      diagnostic.shared_details ? *diagnostic.shared_details : DiagnosticDetails{};
  const auto object = [&](Value value) {
    return bridge != nullptr && value.is_ready() ? bridge->to_python(value) : py::none();
  };
  py::list writes;
  for (const auto& [instance, attribute, statement, is_inverse] : about.writes) {
    writes.append(tuple_class("Write")(object(instance), attribute,
                                       describe_place(statement, sources), is_inverse));
  }
  py::dict matches;
  for (const auto& [index, instance] : about.matches) {
    matches[py::tuple(py::cast(index))] = object(instance);
  }
  const bool is_of_token =
      diagnostic.fault == Fault::kSyntax || diagnostic.fault == Fault::kUnknownEscape;
  const std::string name = is_of_token && diagnostic.span.is_located()
                               ? std::string(sources.text(diagnostic.span))
                               : about.name;
  const auto other = std::ranges::find_if(diagnostic.notes, [](const Note& note) {
    return note.span.is_located() && !note.message.starts_with("in this ");
  });
  return tuple_class("Diagnostic")(
      diagnostic.severity == Severity::kError, core_class(diagnostic.fault),
      is_module_fault(diagnostic.fault), message_text(diagnostic.message),
      describe_place(diagnostic.span, sources),
      describe_place(other == diagnostic.notes.end() ? Span{} : other->span, sources),
      message_text(render(diagnostic, sources, Colour::kOff, secrets)), diagnostic.repeats,
      message_text(name), about.space, object(about.subject), object(about.value), about.types,
      writes, matches, describe_place(about.location, sources), about.ends_call,
      about.raised ? std::optional(about.raised->number) : std::nullopt);
}

}  // namespace floe::python
