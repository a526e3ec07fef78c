#include "compiler/types/uses.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <ranges>

#include "compiler/types/parameters.h"

namespace floe {
namespace {

using Role = Use::Role;

template <typename T>
Declaration declaration_of(const T* pointer) {
  return pointer == nullptr ? Declaration() : Declaration(pointer);
}

Declaration declaration_of(const Symbol* symbol) {
  if (symbol == nullptr) return {};
  if (const auto* entity = std::get_if<Entity*>(&symbol->meaning)) return *entity;
  if (const auto* type = std::get_if<Typedef*>(&symbol->meaning)) return *type;
  if (const auto* body = std::get_if<Body*>(&symbol->meaning)) return *body;
  return {};
}

Declaration declaration_of(const TypedVariable* variable) {
  return declaration_of(variable == nullptr ? nullptr : variable->declaration);
}

const TypedNode* find_node(std::span<const TypedNode* const> nodes, Span span, const Types& types) {
  const auto found = std::ranges::lower_bound(
      nodes, span, {}, [&](const TypedNode* node) { return types.span(*node); });
  return found != nodes.end() && types.span(**found) == span ? *found : nullptr;
}

}  // namespace

// The syntax has the places of the names, and the typed nodes have their meanings. A node is found
// by the span of its expression.
class Uses::Indexer {
 public:
  Indexer(Types& types, const Namespace& space, FileIndex& index)
      : types_(types), space_(space), index_(index) {}

  void run() {
    const TypedFile nodes = types_.file(space_);
    index_.nodes.assign(nodes.rbegin(), nodes.rend());
    std::ranges::stable_sort(index_.nodes, {},
                             [&](const TypedNode* node) { return types_.span(*node); });
    const ast::File& file = space_.unit.syntax();
    add_types(file);
    add_relations(file);
    add_implementations(file);
    add_block(file.statements);
    for (const ast::ExpressionPtr expression : file.expressions) {
      if (targets_.contains(expression)) continue;
      std::visit([&](const auto& syntax) { add_expression(syntax, node(expression->span)); },
                 expression->node);
    }
    std::ranges::sort(index_.uses, {}, &Use::span);
  }

 private:
  [[nodiscard]] const TypedNode* node(Span span) const {
    return find_node(index_.nodes, span, types_);
  }

  void add(const ast::Name& name, Declaration declaration, Role role = Role::kRead,
           const TypedNode* node = nullptr) {
    Span span = name.span;
    if (is_qualified(name.text)) {
      const auto prefix = static_cast<uint32_t>(qualifier(name.text).size());
      index_.uses.push_back({{span.begin, span.begin + prefix},
                             Role::kRead,
                             declaration_of(space_.qualifier_of(name.text))});
      span.begin = span.end - without_qualifier(name.text).size();
    }
    index_.uses.push_back({span, role, declaration, node});
  }

  // Gives the entity, if the name is that of one.
  const Entity* add_symbol(const ast::Name& name, Role role = Role::kRead) {
    const Declaration declaration = declaration_of(find_definition(space_, name.text));
    add(name, declaration, role);
    const auto* entity = std::get_if<const Entity*>(&declaration);
    return entity == nullptr ? nullptr : *entity;
  }

  void add_attribute(const ast::Name& name, const Entity* entity, Role role,
                     const TypedNode* node = nullptr) {
    const Attribute* attribute =
        entity == nullptr ? nullptr : types_.hierarchy().find_exactly(*entity, name.text);
    add(name, declaration_of(attribute), role, node);
  }

  void add_types(const ast::File& file) {
    for (const ast::Import& import : file.imports) {
      const auto found = space_.visible.find(import.alias.text);
      const Declaration module =
          declaration_of(found == space_.visible.end() ? nullptr : found->second);
      index_.uses.push_back({import.module.span, Role::kRead, module});
      if (import.alias.span != import.module.span) add(import.alias, module, Role::kDefinition);
    }
    for (const ast::TypeDefinition& type : file.typedefs) {
      add_symbol(type.name, Role::kDefinition);
      add_symbol(type.base);
    }
    for (const ast::EntityDefinition& definition : file.entities) {
      const Entity* entity = add_symbol(definition.name, Role::kDefinition);
      for (const ast::Name& parent : definition.parents) add_symbol(parent);
      for (const ast::AttributeDefinition& attribute : definition.attributes) {
        add_symbol(attribute.type);
        add_attribute(attribute.name, entity, Role::kDefinition);
      }
    }
  }

  void add_relations(const ast::File& file) {
    for (const ast::RelationDefinition& relation : file.relations) {
      add_attribute(relation.left_end.name, add_symbol(relation.left), Role::kDefinition);
      const Entity* right = add_symbol(relation.right);
      if (relation.right_end) add_attribute(relation.right_end->name, right, Role::kDefinition);
    }
    for (const ast::IndexDefinition& index : file.indexes) {
      const Entity* entity = add_symbol(index.entity);
      for (const ast::Name& key : index.attributes) add_attribute(key, entity, Role::kRead);
    }
  }

  void add_implementations(const ast::File& file) {
    for (const ast::Implementation& implementation : file.implementations) {
      add_symbol(implementation.name, Role::kDefinition);
      add_symbol(implementation.entity);
      add_block(implementation.body);
    }
    for (const ast::Implement& implement : file.implements) {
      add_symbol(implement.entity);
      for (const ast::Name& name : implement.implementations) add_symbol(name);
    }
  }

  void add_block(const ast::Block& block) {
    for (const ast::Statement& statement : block) {
      if (const auto* assign = std::get_if<ast::Assign>(&statement.node)) {
        add_target(*assign->target, node(statement.span));
      } else if (const auto* loop = std::get_if<ast::For>(&statement.node)) {
        add_item(loop->variable, node(statement.span));
        add_block(loop->body);
      } else if (const auto* choice = std::get_if<ast::If>(&statement.node)) {
        for (const ast::If::Arm& arm : choice->arms) add_block(arm.body);
      }
    }
  }

  void add_target(const ast::Expression& target, const TypedNode* assignment) {
    targets_.insert(&target);
    if (const auto* attribute = std::get_if<ast::Attribute>(&target.node)) {
      add(attribute->name, declaration_of(assignment ? assignment->attribute : nullptr),
          Role::kWrite, assignment);
    } else if (const auto* variable = std::get_if<ast::Variable>(&target.node)) {
      add(variable->name, declaration_of(assignment ? assignment->variable : nullptr),
          is_qualified(variable->name.text) ? Role::kWrite : Role::kDefinition, assignment);
    }
  }

  void add_item(const ast::Name& name, const TypedNode* loop) {
    // The guard and the clauses of a comprehension share its span.
    for (; loop != nullptr; loop = loop->parent) {
      if (!LoopNode::describes(loop->op)) continue;
      const Scope::Variable* item = loop->as<LoopNode>().scope->find_here(name.text);
      if (item != nullptr && item->span == name.span)
        return add(name, item, Role::kDefinition, loop);
    }
  }

  void add_expression(const ast::Variable& syntax, const TypedNode* node) {
    add(syntax.name,
        node == nullptr              ? Declaration()
        : node->attribute != nullptr ? Declaration(node->attribute)
                                     : declaration_of(node->variable),
        Role::kRead, node);
  }

  void add_expression(const ast::Attribute& syntax, const TypedNode* node) {
    add(syntax.name, declaration_of(node ? node->attribute : nullptr), Role::kRead, node);
  }

  void add_expression(const ast::Comprehension& syntax, const TypedNode* node) {
    add_item(*syntax.variable, node);
  }

  void add_expression(const ast::Construct& syntax, const TypedNode* node) {
    add(syntax.entity, declaration_of(entity_of(node)), Role::kRead, node);
    add_keywords(*syntax.arguments, node, Role::kWrite);
  }

  void add_expression(const ast::Lookup& syntax, const TypedNode* node) {
    add(syntax.entity, declaration_of(entity_of(node)), Role::kRead, node);
    add_keywords(*syntax.arguments, node, Role::kRead);
  }

  void add_expression(const ast::RelationLookup& syntax, const TypedNode* node) {
    add(*syntax.relation, declaration_of(node ? node->attribute : nullptr), Role::kRead, node);
    add_keywords(*syntax.arguments, node, Role::kRead);
  }

  void add_expression(const ast::Call& syntax, const TypedNode* node) {
    const PluginSignature* signature = node == nullptr ? nullptr : node->signature;
    add(syntax.function, declaration_of(signature), Role::kRead, node);
    for (const ast::Arguments::Keyword& keyword : syntax.arguments->keywords) {
      add(keyword.name,
          declaration_of(signature ? find_parameter(*signature, keyword.name.text) : nullptr),
          Role::kWrite, node);
    }
  }

  template <typename Nameless>
  void add_expression(const Nameless& /*syntax*/, const TypedNode* /*node*/) {}

  static const Entity* entity_of(const TypedNode* node) {
    return node == nullptr ? nullptr : node->type.entity;
  }

  void add_keywords(const ast::Arguments& arguments, const TypedNode* node, Role role) {
    for (const ast::Arguments::Keyword& keyword : arguments.keywords) {
      add_attribute(keyword.name, entity_of(node), role, node);
    }
  }

  Types& types_;
  const Namespace& space_;
  FileIndex& index_;
  absl::flat_hash_set<const ast::Expression*> targets_;  // Of assignments.
};

const Uses::FileIndex& Uses::index(const Namespace& space) {
  const auto [entry, is_new] = files_.try_emplace(&space);
  if (is_new) Indexer(types_, space, entry->second).run();
  return entry->second;
}

const Use* Uses::at(const Namespace& space, uint32_t offset) {
  const std::span<const Use> uses = in(space);
  const auto next =
      std::ranges::upper_bound(uses, offset, {}, [](const Use& use) { return use.span.begin; });
  return next != uses.begin() && offset <= next[-1].span.end ? &next[-1] : nullptr;
}

const TypedNode* Uses::node_at(const Namespace& space, uint32_t offset) {
  const TypedNode* best = nullptr;
  uint32_t least = UINT32_MAX;
  for (const TypedNode* node : index(space).nodes) {
    const Span span = types_.span(*node);
    if (span.begin > offset) break;
    if (offset <= span.end && node->op < Op::kBlock && span.end - span.begin < least) {
      best = node;
      least = span.end - span.begin;
    }
  }
  return best;
}

const TypedNode* Uses::node_of(const Namespace& space, const ast::Expression& expression) {
  return find_node(index(space).nodes, expression.span, types_);
}

std::vector<Use> Uses::of(const Declaration& declaration, std::string_view name) {
  std::vector<Use> found;
  for (const Namespace& space : types_.program().namespaces) {
    if (space.unit.file->source->text.find(name) == std::string::npos) continue;
    std::ranges::copy_if(in(space), std::back_inserter(found),
                         [&](const Use& use) { return use.declaration == declaration; });
  }
  return found;
}

}  // namespace floe
