#include "python/extension/descriptions.h"

#include <pybind11/stl.h>

#include <filesystem>
#include <limits>
#include <string>
#include <variant>

#include "compiler/diagnostics/render.h"

namespace floe::python {
namespace {

namespace py = pybind11;

py::object tuple_class(const char* name) {
  return py::module_::import("floe_inmanta.descriptions").attr(name);
}

py::object path_text(const std::string& path) {
  return py::module_::import("os").attr("fsdecode")(py::bytes(path));
}

// Messages quote the user's files, which need not be UTF-8.
py::object message_text(const std::string& message) {
  return py::bytes(message).attr("decode")("utf-8", "replace");
}

template <typename Range, typename Describe>
py::list describe_each(const Range& range, const Describe& describe) {
  py::list result;
  for (const auto& item : range) {
    result.append(describe(item));
  }
  return result;
}

py::list texts(const std::vector<ast::Name>& names) {
  return describe_each(names, [](const ast::Name& name) { return name.text; });
}

// Annotations are variables in practice. A string stands for itself, and anything else is left out.
py::list describe_annotations(const ast::File& file) {
  py::list result;
  for (const ast::RelationDefinition& relation : file.relations) {
    for (const ast::ExpressionPtr annotation : relation.annotations) {
      const auto add = [&](std::string_view text, bool is_variable) {
        result.append(tuple_class("Annotation")(relation.left.text, relation.left_end.name.text,
                                                text, is_variable));
      };
      if (const auto* variable = std::get_if<ast::Variable>(&annotation->node)) {
        add(variable->name.text, true);
      } else if (const auto* string = std::get_if<ast::String>(&annotation->node)) {
        add(string->text, false);
      }
    }
  }
  return result;
}

py::object describe_unit(const Unit& unit, const SourceMap& sources) {
  const ast::File& file = unit.syntax;
  return tuple_class("Unit")(
      unit.name,
      describe_each(file.imports,
                    [](const ast::Import& import) {
                      return py::make_tuple(import.module.text, import.alias.text);
                    }),
      describe_each(file.implementations,
                    [&](const ast::Implementation& implementation) {
                      return py::make_tuple(implementation.name.text, implementation.entity.text,
                                            describe_place(implementation.name.span, sources));
                    }),
      describe_each(file.implements,
                    [&](const ast::Implement& implement) {
                      return tuple_class("Implement")(
                          implement.entity.text, texts(implement.implementations),
                          implement.uses_parents, describe_place(implement.span, sources));
                    }),
      describe_annotations(file));
}

py::object describe_site(Site site, const Compilation& compilation) {
  return describe_place(compilation.span(site), compilation.sources());
}

py::object describe_attribute(const Attribute& attribute, const Compilation& compilation) {
  py::object arity = py::none();
  if (attribute.is_relation()) {
    const bool is_bounded = attribute.upper != std::numeric_limits<uint32_t>::max();
    arity =
        py::make_tuple(attribute.lower, is_bounded ? std::optional(attribute.upper) : std::nullopt);
  }
  py::object inverse = py::none();
  if (attribute.inverse != nullptr) {
    inverse = py::make_tuple(attribute.inverse->owner->id, attribute.inverse->name);
  }
  return tuple_class("Attribute")(attribute.name, describe_site(attribute.site, compilation),
                                  describe_type(attribute.type), arity, inverse);
}

py::object describe_entity(const Entity& entity, const Compilation& compilation) {
  return tuple_class("Entity")(
      entity.name, describe_site(entity.site, compilation),
      describe_each(entity.parents, [](const Entity* parent) { return parent->id; }),
      describe_each(
          entity.attributes,
          [&](const Attribute* attribute) { return describe_attribute(*attribute, compilation); }),
      describe_each(entity.own_indexes, [&](const Index* index) {
        return py::make_tuple(index->attributes, describe_site(index->site, compilation));
      }));
}

const char* fault_name(Fault fault) {
  switch (fault) {
    case Fault::kProject:
      return "project";
    case Fault::kSyntax:
      return "syntax";
    case Fault::kNotFound:
      return "not found";
    case Fault::kDuplicate:
      return "duplicate";
    case Fault::kType:
      return "type";
    case Fault::kSetTwice:
      return "set twice";
    case Fault::kEmpty:
      return "empty";
    case Fault::kIncomplete:
    case Fault::kCycle:
      return "incomplete";
    case Fault::kPlugin:
    case Fault::kPluginException:
      return "plugin";
    case Fault::kDeprecated:
      return "deprecated";
    case Fault::kShadowing:
      return "shadowing";
    default:
      return "other";
  }
}

}  // namespace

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
  return py::make_tuple(py::bytes(start.file->path), start.line, start.column, end.line, end.column,
                        py::make_tuple(span.begin, span.end));
}

py::object describe_project(const Project& project, const SourceMap& sources) {
  py::list built_in;
  for (const Module& module : project.modules) {
    if (module.layout == Module::Layout::kBuiltIn) {
      built_in.append(module.name);
    }
  }
  return tuple_class("Project")(
      path_text(project.root),
      describe_each(project.units, [&](const Unit& unit) { return describe_unit(unit, sources); }),
      built_in);
}

py::object describe_schema(const Compilation& compilation) {
  const Schema& schema = compilation.schema();
  return tuple_class("Schema")(
      describe_each(schema.typedefs,
                    [&](const Typedef& named) {
                      return py::make_tuple(named.name, describe_site(named.site, compilation),
                                            describe_type(named.base));
                    }),
      describe_each(schema.entities,
                    [&](const Entity& entity) { return describe_entity(entity, compilation); }));
}

py::object describe_diagnostic(const Diagnostic& diagnostic, const SourceMap& sources) {
  return tuple_class("Diagnostic")(diagnostic.severity == Severity::kError,
                                   fault_name(diagnostic.fault), message_text(diagnostic.message),
                                   describe_place(diagnostic.span, sources),
                                   message_text(render(diagnostic, sources, Colour::kOff)));
}

}  // namespace floe::python
