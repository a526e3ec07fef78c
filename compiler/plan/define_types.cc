#include "compiler/plan/define_types.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/plan/constant.h"
#include "compiler/plan/errors.h"
#include "scheduler/scheduler.h"

namespace floe {
namespace {

using End = ast::RelationDefinition::End;

constexpr Type kUnknownType{.is_unknown = true};

bool is_broken(const Namespace& space, Span span) { return space.unit.file->is_broken_at(span); }

uint32_t to_bound(int64_t bound) {
  return static_cast<uint32_t>(std::clamp<int64_t>(bound, 0, kUnbounded));
}

class TypeDefiner {
 public:
  TypeDefiner(Program& program, Symbols& symbols, const Cancellation& cancellation,
              Diagnostics& diagnostics)
      : program_(program),
        schema_(program.schema),
        symbols_(symbols),
        cancellation_(cancellation),
        diagnostics_(diagnostics) {}

  std::vector<Entity*> run(Inheritance rule) {
    schema_.inheritance = rule;
    declare_entity(program_.namespaces[program_.namespace_by_name.at("std")->number],
                   {"Entity", {}});
    program_.definitions.entities.push_back(nullptr);
    for (Namespace& space : program_.namespaces) {
      declare(space);
    }
    define_declared();
    define_requires();
    reject_typedef_cycles();
    std::vector<Entity*> order = sort_entities();
    if (diagnostics_.has_errors() && !program_.tolerates_errors) {
      return {};
    }
    for (Entity* entity : order) {
      entity->has_unknown_ancestor |=
          std::ranges::any_of(entity->parents, &Entity::has_unknown_ancestor);
      reject_clashes(*entity);
    }
    declare_loose_ends();
    for (const Namespace& space : program_.namespaces) {
      cancellation_.throw_if_wanted();
      for (const ast::IndexDefinition& index : space.unit.syntax().indexes) {
        define_index(space, index);
      }
    }
    return order;
  }

 private:
  Entity& root() { return schema_.entities.front(); }
  Span span(Site site) { return program_.span(site); }

  void declare_entity(Namespace& space, const ast::Name& name) {
    Entity& entity = schema_.entities.emplace_back();
    entity.id = schema_.entities.size() - 1;
    entity.name = space.full_name(name.text);
    entity.site = program_.add_site(name.span);
    symbols_.define(space, {entity.name, name.span, &entity});
  }

  void define_requires() {
    Entity& entity = root();
    Attribute& required = add_end(entity, {{"requires", {}}, 0, std::nullopt}, entity, {});
    Attribute& provided = add_end(entity, {{"provides", {}}, 0, std::nullopt}, entity, {});
    required.inverse = &provided;
    provided.inverse = &required;
  }

  void declare(Namespace& space) {
    cancellation_.throw_if_wanted();
    for (const ast::TypeDefinition& definition : space.unit.syntax().typedefs) {
      const ast::Name& name = definition.name;
      Typedef& type = schema_.typedefs.emplace_back();
      type.id = schema_.typedefs.size() - 1;
      type.name = space.full_name(name.text);
      type.site = program_.add_site(name.span);
      symbols_.define(space, {type.name, name.span, &type});
      program_.definitions.typedefs.push_back(&definition);
      if (Symbols::find_built_in(name.text) != nullptr) {
        diagnostics_.warning(Fault::kHiddenTypedef, name.span,
                             fmt::format("the built-in type `{}` hides this typedef", name.text));
      }
    }
    for (const ast::EntityDefinition& definition : space.unit.syntax().entities) {
      declare_entity(space, definition.name);
      program_.definitions.entities.push_back(&definition);
    }
  }

  void define_declared() {
    auto type = schema_.typedefs.begin();
    auto entity = schema_.entities.begin() + 1;
    for (const Namespace& space : program_.namespaces) {
      cancellation_.throw_if_wanted();
      for (const ast::TypeDefinition& definition : space.unit.syntax().typedefs) {
        (type++)->base = require_type(space, definition.base);
      }
      for (const ast::EntityDefinition& definition : space.unit.syntax().entities) {
        define_entity(space, definition, *entity++);
      }
    }
    for (const Namespace& space : program_.namespaces) {
      cancellation_.throw_if_wanted();
      for (const ast::RelationDefinition& relation : space.unit.syntax().relations) {
        define_relation(space, relation);
      }
    }
  }

  Type require_type(const Namespace& space, const ast::Name& name) {
    return is_broken(space, name.span)
               ? kUnknownType
               : symbols_.require_value_type(space, name).value_or(kUnknownType);
  }

  void define_entity(const Namespace& space, const ast::EntityDefinition& definition,
                     Entity& entity) {
    for (const ast::Name& name : definition.parents) {
      const Entity* parent = symbols_.require_entity(space, name);
      if (&name != &*std::ranges::find(definition.parents, name.text, &ast::Name::text)) {
        diagnostics_.error(Fault::kType, name.span,
                           fmt::format("`{}` extends `{}` twice", entity.name, name.text));
      } else if (parent != nullptr) {
        entity.parents.push_back(parent);
      } else {
        entity.has_unknown_ancestor = true;
      }
    }
    entity.has_unknown_ancestor |= is_broken(space, definition.name.span);
    if (entity.parents.empty()) {
      entity.parents.push_back(&root());
    }
    entity.attributes.reserve(definition.attributes.size());
    for (const ast::AttributeDefinition& declared : definition.attributes) {
      Attribute& attribute = add_attribute(entity, declared.name);
      attribute.type = require_type(space, declared.type);
      attribute.type.is_list = declared.is_list;
      attribute.type.is_nullable = declared.is_nullable;
      schema_.intern_name(attribute);
      if (declared.default_value != nullptr) {
        attribute.default_value = require_constant(*declared.default_value);
      }
    }
  }

  Value require_constant(const ast::Expression& expression) {
    const std::optional<Value> value = fold_constant(expression, program_.constants, diagnostics_);
    if (!value) {
      diagnostics_.error(Fault::kValue, expression.span, "a default must be a constant")
          .with_help("set the attribute in an implementation");
    }
    return value.value_or(Value());
  }

  Attribute& add_attribute(Entity& owner, const ast::Name& name) {
    Attribute& attribute = schema_.attributes.emplace_back();
    attribute.name = std::string(name.text);  // Assigning the view would leave spare capacity.
    attribute.site = program_.add_site(name.span);
    attribute.owner = &owner;
    if (const Attribute* first = owner.declare(attribute); first != &attribute) {
      diagnostics_
          .error(Fault::kDuplicate, name.span,
                 fmt::format("`{}` is defined twice", attribute.full_name()))
          .with_note("its first definition", span(first->site))
          .details()
          .location = span(first->site);
    }
    return attribute;
  }

  Attribute& add_end(Entity& owner, const End& end, const Entity& target,
                     Definitions::Relation definition) {
    program_.definitions.relations.push_back(definition);
    Attribute& relation = add_attribute(owner, end.name);
    relation.type = {.base = Type::Base::kEntity, .entity = &target};
    relation.lower = to_bound(end.lower);
    relation.upper = to_bound(end.upper.value_or(kUnbounded));
    relation.shape = Attribute::Shape::kMany;
    if (relation.upper == 1 && relation.lower <= 1) {
      relation.shape = relation.lower == 1 ? Attribute::Shape::kOne : Attribute::Shape::kOptional;
    }
    schema_.intern_name(relation);
    relation.relation = static_cast<RelationId>(schema_.relations.size());
    schema_.relations.push_back(&relation);
    return relation;
  }

  void define_relation(const Namespace& space, const ast::RelationDefinition& definition) {
    Entity* left = symbols_.require_entity(space, definition.left);
    Entity* right = symbols_.require_entity(space, definition.right);
    if (left == nullptr || right == nullptr || is_broken(space, definition.span)) {
      loose_ends_.emplace_back(left, &definition.left_end.name);
      if (definition.right_end) {
        loose_ends_.emplace_back(right, &definition.right_end->name);
      }
      return;
    }
    if (!definition.right_end) {
      add_end(*left, definition.left_end, *right, {&definition, &space, true});
      return;
    }
    Attribute& backward =
        add_end(*right, *definition.right_end, *left, {&definition, &space, false});
    const bool is_symmetric = left == right && definition.left_end.name.text == backward.name;
    Attribute& forward =
        is_symmetric ? backward
                     : add_end(*left, definition.left_end, *right, {&definition, &space, true});
    forward.inverse = &backward;
    backward.inverse = &forward;
  }

  // Each becomes an attribute of an unknown type, so that its uses are no errors.
  void declare_loose_ends() {
    for (const auto& [owner, name] : loose_ends_) {
      if (!name->is_whole()) {
        continue;
      }
      if (owner == nullptr) {
        program_.definitions.lost_names.insert(name->text);
      } else if (schema_.find(*owner, name->text) == nullptr) {
        Attribute& attribute = add_attribute(*owner, *name);
        attribute.type = kUnknownType;
        schema_.intern_name(attribute);
      }
    }
  }

  void reject_typedef_cycles() {
    std::vector<const Typedef*> reached_from(schema_.typedefs.size());
    for (const Typedef& start : schema_.typedefs) {
      const Typedef* type = &start;
      for (; type != nullptr && reached_from[type->id] == nullptr; type = type->base.named) {
        reached_from[type->id] = &start;
      }
      if (type != nullptr && reached_from[type->id] == &start) {
        diagnostics_.error(Fault::kCycle, span(type->site),
                           fmt::format("`{}` is defined in terms of itself", type->name));
        schema_.typedefs[type->id].base = kUnknownType;
      }
    }
  }

  std::vector<Entity*> sort_entities() {
    enum class Mark : uint8_t { kNew, kOnPath, kDone };
    std::vector<Mark> marks(schema_.entities.size());
    std::vector<Entity*> order;
    std::vector<std::pair<Entity*, size_t>> path;  // Each with its next parent.
    const auto visit = [&](Entity& entity) {
      if (marks[entity.id] == Mark::kOnPath) {
        report_inheritance_cycle(entity, path);
        drop_parent(*path.back().first, --path.back().second);
      } else if (marks[entity.id] == Mark::kNew) {
        marks[entity.id] = Mark::kOnPath;
        path.emplace_back(&entity, 0);
      }
    };
    for (Entity& start : schema_.entities) {
      for (visit(start); !path.empty();) {
        auto& [entity, next] = path.back();
        if (next < entity->parents.size()) {
          visit(schema_.entities[entity->parents[next++]->id]);
        } else {
          marks[entity->id] = Mark::kDone;
          order.push_back(entity);
          path.pop_back();
        }
      }
    }
    return order;
  }

  void drop_parent(Entity& entity, size_t position) {
    entity.parents.erase(entity.parents.begin() + static_cast<ptrdiff_t>(position));
    entity.has_unknown_ancestor = true;
    if (entity.parents.empty()) {
      entity.parents.push_back(&root());
    }
  }

  void report_inheritance_cycle(const Entity& entity,
                                const std::vector<std::pair<Entity*, size_t>>& path) {
    Diagnostic& error = diagnostics_.error(Fault::kInheritanceCycle, span(entity.site),
                                           fmt::format("`{}` extends itself", entity.name));
    const auto start = std::ranges::find(path, &entity, &std::pair<Entity*, size_t>::first);
    error.about(entity.name).details().types.push_back(entity.name);
    error.details().location = span(path.back().first->site);
    for (auto step = start + 1; step != path.end(); ++step) {
      error.details().types.push_back(step->first->name);
      error.with_note(fmt::format("through `{}`", step->first->name), span(step->first->site));
    }
  }

  // An attribute may be inherited or declared again only with the same type. A relation may not.
  void reject_clashes(const Entity& entity) {
    for (const Attribute* own : entity.attributes) {
      const Schema::NameUse& use = schema_.use_of(own->name_id);
      if (own->is_relation() ? use.declarations > 1 : use.has_rivals) {
        reject_clashes(entity, *own);
      }
    }
    if (entity.parents.size() == 1) {
      return;
    }
    absl::flat_hash_map<std::string_view, uint32_t> declarations;
    for (const std::string_view name : entity.attribute_names()) {
      if (schema_.use_of(schema_.name_id(name)).has_rivals && ++declarations[name] == 2 &&
          entity.declared(name) == nullptr) {
        reject_clashes(entity, *schema_.find(entity, name));
      }
    }
  }

  void reject_clashes(const Entity& entity, const Attribute& winner) {
    for (const Entity* parent : entity.parents) {
      const Attribute* inherited = schema_.find(*parent, winner.name);
      if (inherited != nullptr && !winner.type.is_unknown && !inherited->type.is_unknown &&
          (winner.is_relation() ? winner.owner == &entity
                                : !inherited->is_relation() && winner.type != inherited->type)) {
        diagnostics_
            .error(Fault::kDuplicate, span(winner.site),
                   fmt::format("`{}` has two different attributes named `{}`", entity.name,
                               winner.name))
            .with_label(fmt::format("of type `{}`", winner.type.name()))
            .with_note(fmt::format("it inherits `{}`", inherited->full_name()),
                       span(inherited->site), fmt::format("of type `{}`", inherited->type.name()));
      }
    }
  }

  void define_index(const Namespace& space, const ast::IndexDefinition& definition) {
    Entity* entity = symbols_.require_entity(space, definition.entity);
    if (entity == nullptr || is_broken(space, definition.span)) {
      program_.definitions.has_lost_index = true;
      return;
    }
    Index& index = schema_.indexes.emplace_back();
    index.id = schema_.indexes.size() - 1;
    index.site = program_.add_site(definition.span);
    index.owner = entity;
    index.attributes.reserve(definition.attributes.size());
    for (const ast::Name& name : definition.attributes) {
      if (const Attribute* key = require_key(*entity, name)) {
        index.attributes.emplace_back(key->name);
      }
    }
    std::ranges::sort(index.attributes);
    if (const auto twice = std::ranges::adjacent_find(index.attributes);
        twice != index.attributes.end()) {
      diagnostics_.error(Fault::kDuplicate, definition.span,
                         fmt::format("this index names `{}` twice", *twice));
    }
    if (index.attributes.size() == definition.attributes.size()) {
      entity->own_indexes.push_back(&index);
    } else {
      program_.definitions.has_lost_index = true;
    }
  }

  const Attribute* require_key(const Entity& entity, const ast::Name& name) {
    const Attribute* found = schema_.find(entity, name.text);
    if (found == nullptr) {
      if (!program_.may_hide(entity, name.text)) {
        diagnostics_.add(no_attribute_error(entity, name.text, name.span));
      }
      return nullptr;
    }
    const Attribute& key = *found;
    if (key.is_delayed() || key.type.is_list) {
      const bool is_optional = key.shape == Attribute::Shape::kOptional;
      diagnostics_.error(Fault::kIndex, name.span,
                         fmt::format("`{}` is {}, so it cannot be part of an index", name.text,
                                     is_optional ? "an optional relation" : "a list"));
      return nullptr;
    }
    return &key;
  }

  Program& program_;
  Schema& schema_;
  Symbols& symbols_;
  const Cancellation& cancellation_;
  Diagnostics& diagnostics_;
  // The ends of relations that have an error, each with its owner if that is known.
  std::vector<std::pair<Entity*, const ast::Name*>> loose_ends_;
};

}  // namespace

std::vector<Entity*> define_types(Program& program, Inheritance rule, Symbols& symbols,
                                  const Cancellation& cancellation, Diagnostics& diagnostics) {
  return TypeDefiner(program, symbols, cancellation, diagnostics).run(rule);
}

}  // namespace floe
