#include "python/extension/catalogue.h"

#include <pybind11/stl.h>

#include <algorithm>
#include <variant>

#include "compiler/syntax/constants.h"
#include "python/extension/descriptions.h"
#include "scheduler/scheduler.h"

namespace floe::python {

bool Catalogue::has_namespace(std::string_view name) const {
  return program().namespace_by_name.contains(name);
}

std::vector<std::string_view> Catalogue::children(std::string_view space) {
  if (children_.empty()) {
    for (const Namespace& child : program().namespaces) {
      children_[qualifier(child.name())].push_back(without_qualifier(child.name()));
    }
  }
  const auto found = children_.find(space);
  return found == children_.end() ? std::vector<std::string_view>() : found->second;
}

py::object Catalogue::describe_namespace(std::string_view space) const {
  const Namespace& found = *program().namespace_by_name.at(space);
  const ast::File& file = found.unit.syntax();
  py::list imports;
  for (const ast::Import& import : file.imports) {
    imports.append(py::make_tuple(import.module.text, import.alias.text));
  }
  std::vector<std::string_view> types;
  const auto add_names = [&](const auto& definitions) {
    for (const auto& definition : definitions) {
      types.emplace_back(definition.name.text);
    }
  };
  add_names(file.typedefs);
  add_names(file.entities);
  add_names(file.implementations);
  if (space == "std") {
    types.emplace_back("Entity");
  }
  std::vector<std::string_view> variables;
  variables.reserve(found.scope.variables.size());
  for (const Scope::Variable& variable : found.scope.variables) {
    variables.push_back(variable.name);
  }
  const uint32_t start = found.unit.file->source->base;
  return tuple_class("Namespace")(place(Span{start, start}), imports, types, variables);
}

std::vector<std::string_view> Catalogue::type_names() const {
  std::vector<std::string_view> names;
  for (const Typedef& type : program().schema.typedefs) {
    names.emplace_back(type.name);
  }
  for (const Entity& entity : program().schema.entities) {
    names.emplace_back(entity.name);
  }
  for (size_t id = 0; id < program().definitions.implementations.size(); ++id) {
    names.emplace_back(program().bodies[id].name);
  }
  return names;
}

py::object Catalogue::find_type(std::string_view full_name) const {
  const Symbol* found = program().find_symbol(full_name);
  if (found == nullptr) {
    return py::none();
  }
  const auto& meaning = found->meaning;
  if (auto* const* type = std::get_if<Typedef*>(&meaning)) {
    return py::make_tuple("typedef", (*type)->id);
  }
  if (auto* const* entity = std::get_if<Entity*>(&meaning)) {
    return py::make_tuple("entity", (*entity)->id);
  }
  if (auto* const* body = std::get_if<Body*>(&meaning)) {
    return py::make_tuple("implementation", (*body)->id);
  }
  return py::none();
}

py::object Catalogue::describe_typedef(uint32_t id) const {
  const Typedef& type = program().schema.typedefs.at(id);
  const ast::TypeDefinition& definition = *program().definitions.typedefs[id];
  return tuple_class("Typedef")(type.name, place(type.site), docstring(definition.docstring),
                                type.base.name(), source(definition.span));
}

py::object Catalogue::describe_implementation(uint32_t id) const {
  const ast::Implementation& definition = *program().definitions.implementations.at(id);
  const Body& body = program().bodies[id];
  return tuple_class("Implementation")(body.name, place(body.site), docstring(definition.docstring),
                                       body.entity->id, definition.entity.text);
}

py::object Catalogue::describe_entity(uint32_t id) const {
  const Entity& entity = program().schema.entities.at(id);
  const ast::EntityDefinition* definition = program().definitions.entities[id];
  py::list parents;
  for (const Entity* parent : entity.parents) {
    parents.append(parent->id);
  }
  return py::make_tuple(entity.name, place(entity.site),
                        docstring(definition == nullptr ? Span{} : definition->docstring), parents);
}

py::object Catalogue::describe_relation(uint32_t id) const {
  const Attribute& relation = *program().schema.relations.at(id);
  const auto& [definition, space, is_left] = program().definitions.relations[id];
  // Annotations are variables in practice. A string stands for itself, and anything else is left
  // out.
  py::list annotations;
  for (const ast::ExpressionPtr annotation :
       definition == nullptr ? ast::Items<ast::ExpressionPtr>() : definition->annotations) {
    if (const auto* variable = std::get_if<ast::Variable>(&annotation->node)) {
      annotations.append(py::make_tuple(space->name(), variable->name.text));
    } else if (const auto* string = std::get_if<ast::String>(&annotation->node)) {
      annotations.append(py::make_tuple(py::none(), to_text(string->text)));
    }
  }
  return tuple_class("Relation")(
      relation.name, place(relation.site),
      docstring(definition == nullptr ? Span{} : definition->docstring), relation.owner->id,
      relation.type.entity->id, relation.lower,
      relation.upper == kUnbounded ? std::nullopt : std::optional(relation.upper),
      relation.inverse == nullptr
          ? std::nullopt
          : std::optional(static_cast<uint32_t>(relation.inverse->relation)),
      annotations, is_left);
}

py::list Catalogue::attributes(uint32_t entity) const {
  const py::object describe = tuple_class("Attribute");
  // A default is the program's, so no change to its object may reach the value.
  const py::object copy = py::module_::import("copy").attr("deepcopy");
  py::list result;
  for (const Attribute* attribute : program().schema.entities.at(entity).attributes) {
    if (attribute->is_relation()) {
      result.append(static_cast<uint32_t>(attribute->relation));
    } else {
      const Value initial = attribute->default_value;
      result.append(
          describe(attribute->name, place(attribute->site), describe_type(attribute->type),
                   initial.is_ready() ? copy(session_.bridge().to_python(initial)) : py::none()));
    }
  }
  return result;
}

py::list Catalogue::indexes(uint32_t entity) const {
  std::vector<const Index*> all;
  for (const Entity* ancestor : program().schema.entities.at(entity).lineage()) {
    all.insert(all.end(), ancestor->own_indexes.begin(), ancestor->own_indexes.end());
  }
  std::ranges::sort(all, {}, &Index::id);
  py::list result;
  for (const Index* index : all) {
    result.append(py::make_tuple(index->attributes, place(index->site)));
  }
  return result;
}

py::list Catalogue::implements(uint32_t entity) {
  py::list result;
  for (const Definitions::Implement* implement : uses_of(entity).implements) {
    py::list implementations;
    for (const Body* body : implement->implementations) {
      implementations.append(body->id);
    }
    const ast::Implement& syntax = *implement->syntax;
    result.append(tuple_class("Implement")(place(syntax.entity.span), docstring(syntax.docstring),
                                           implementations, syntax.uses_parents,
                                           source(syntax.span)));
  }
  return result;
}

py::object Catalogue::assigned_at(std::string_view space, std::string_view name) const {
  const Scope::Variable* variable = program().namespace_by_name.at(space)->scope.find_here(name);
  return variable == nullptr ? py::none() : place(variable->assignments.front());
}

py::object Catalogue::written_at(py::handle instance, std::string_view attribute) const {
  Instance& owner = session_.bridge().instance(instance);
  const Field* field = owner.entity->find(attribute);
  return field == nullptr ? py::none() : place(owner.written_at(field->slot));
}

std::vector<uint32_t> Catalogue::dataclasses() const {
  std::vector<uint32_t> ids;
  for (const Entity* entity : program().dataclasses) {
    ids.push_back(entity->id);
  }
  return ids;
}

py::dict Catalogue::ordered_reads() const {
  py::dict result;
  if (const Snapshot* model = session_.compilation().model()) {
    for (const auto& [relation, sites] : model->ordered_reads) {
      py::list places;
      for (const Site site : sites) {
        places.append(place(site));
      }
      result[to_text(relation->full_name())] = places;
    }
  }
  return result;
}

py::object Catalogue::place(Span span) const {
  return describe_place(span, session_.compilation().sources());
}

py::object Catalogue::docstring(Span span) const {
  return span.is_located()
             ? py::object(to_text(docstring_text(session_.compilation().sources().text(span))))
             : py::none();
}

py::object Catalogue::source(Span span) const {
  return to_text(session_.compilation().sources().text(span));
}

const Catalogue::Uses& Catalogue::uses_of(uint32_t entity) {
  if (uses_.empty()) {
    uses_.resize(program().schema.entities.size());
    for (const Entity& child : program().schema.entities) {
      for (const Entity* parent : child.parents) {
        uses_[parent->id].subtypes.push_back(child.id);
      }
    }
    for (uint32_t id = 0; id < program().definitions.implementations.size(); ++id) {
      uses_[program().bodies[id].entity->id].implementations.push_back(id);
    }
    for (const Definitions::Implement& implement : program().definitions.implements) {
      uses_[implement.entity->id].implements.push_back(&implement);
    }
  }
  return uses_.at(entity);
}

}  // namespace floe::python
