#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/plan/symbols.h"
#include "compiler/syntax/ast.h"

namespace floe {

// Turns syntax into plans, once the schema is complete. lower_statement.cc, lower_expression.cc and
// lower_constructor.cc each hold a part.
class Lowering {
 public:
  // The nodes go to `constants`.
  Lowering(Program& program, ValueArena& constants, Symbols& symbols, Diagnostics& diagnostics,
           std::optional<uint64_t> shuffle_seed);

  // Every file's variables must be declared before any body is lowered.
  void declare_file(Namespace& space);

  void lower_file(Namespace& space, Body& body);
  void lower_implementation(const Namespace& space, const ast::Block& block, Body& body);
  void lower_selection(const Namespace& space, const ast::Expression& condition,
                       std::span<const Body* const> implementations, Body& body);
  void lower_constraint(const Namespace& space, const ast::TypeDefinition& definition, Body& body);

  // Once all is lowered: the entities that no constructor names, but that evaluation can come to.
  void lay_out_remaining(std::span<Entity* const> parents_first);

  // Lays out the entities that a lookup on a relation may find.
  void lay_out_searched();

  // What the bodies since the last call read, which must all be of that file.
  void move_reads_to(Namespace& space);

 private:
  using Nodes = absl::InlinedVector<const Node*, 2>;

  // The attribute that an expression's value goes to. From it a constructor learns its entity, and
  // the other end of the relation.
  struct Destination {
    ast::Name attribute;
    const Type* type = nullptr;            // Known only in a constructor's argument.
    ast::ExpressionPtr owner = nullptr;    // In an assignment.
    ConstructNode* constructor = nullptr;  // In an argument.
    const Scope* constructor_scope = nullptr;
  };

  // Statements. `writes` gains the assignments to attributes that the scope around can name.
  struct Write {
    const ast::Attribute* target;
    Span span;
  };
  using Writes = std::vector<Write>;
  Scope& open_scope(Scope::Kind kind, const Scope& around, uint32_t* frame_size);
  Scope& open_body(Scope::Kind kind, const Namespace& space, Body& body);
  Scope::Variable& declare(Scope& scope, const ast::Name& name);
  void declare_assigned(Scope& scope, const ast::Block& block);
  void warn_if_shadowing(const Scope& scope, const Scope::Variable& variable);
  const Node* lower_block(const ast::Block& block, Scope& scope, Writes& writes);
  const Node* lower(const ast::Assign& assign, Span span, Scope& scope, Writes& writes);
  const Node* lower(const ast::For& loop, Span span, Scope& scope, Writes& writes);
  const Node* lower(const ast::If& choice, Span span, Scope& scope, Writes& writes);
  const Node* lower(ast::ExpressionPtr expression, Span span, Scope& scope, Writes& writes);
  Nodes lower_statements(const ast::Block& block, Scope& scope, Writes& writes);
  // Beside each write. Null where a promise could change nothing.
  std::vector<const AttributeNode*> lower_targets(std::span<const Write> writes, Scope& scope);

  // Expressions.
  struct Context {
    Span span;
    Scope& scope;
    const Destination* destination;
  };
  const Node* lower(const ast::Expression& expression, Scope& scope,
                    const Destination* destination = nullptr);
  const Node* lower(const ast::Error& error, const Context& context);
  const Node* lower(const ast::Regex& regex, const Context& context);
  const Node* lower(const ast::Interpolation& text, const Context& context);
  const Node* lower(const ast::Malformed& malformed, const Context& context);
  const Node* lower(const ast::Variable& variable, const Context& context);
  const Node* lower(const ast::Attribute& attribute, const Context& context);
  const Node* lower(const ast::List& list, const Context& context);
  const Node* lower(const ast::Dict& dict, const Context& context);
  const Node* lower(const ast::Subscript& subscript, const Context& context);
  const Node* lower(const ast::Call& call, const Context& context);
  const Node* lower(const ast::Lookup& lookup, const Context& context);
  const Node* lower(const ast::RelationLookup& lookup, const Context& context);
  const Node* lower(const ast::Chain& chain, const Context& context);
  const Node* lower(const ast::Not& negation, const Context& context);
  const Node* lower(const ast::IsDefined& test, const Context& context);
  const Node* lower(const ast::Conditional& conditional, const Context& context);
  const Node* lower(const ast::Comprehension& comprehension, const Context& context);
  const Node* lower_name(std::string_view path, Span span, const Scope& scope);
  const Node* lower_undefined(std::string_view path, Span span, const Scope& scope);
  Place find_global(const Scope& scope, std::string_view path);
  const Node* lower_logic(const ast::Chain& chain, const Context& context);
  const Node* lower_has_entry(const Node& subscript, const Context& context);
  template <typename T>
  T* lower_arguments(Op op, const ast::Arguments& arguments, const Context& context,
                     Nodes operands = {});

  // Constructors.
  const Node* lower(const ast::Construct& construct, const Context& context);
  const Node* lower_unknown_entity(const ast::Construct& construct, const Context& context);
  const Node* lower_stray(const ast::Arguments::Keyword& argument, Scope& scope);
  const Node* lower_default(const Field& field);
  const Entity* infer_entity(const ast::Name& name, const Context& context);
  const AttributeNode* lower_owner(const Destination& destination, Span span, Scope& scope);

  // Nodes. All operands are strict unless the caller says otherwise.
  template <typename T = Node>
  T* make(Op op, Site site, const Nodes& operands = {}) {
    T* node = constants_.arena().make(T{});
    node->op = op;
    node->site = site;
    node->operands = copy_to_arena(operands);
    node->strict = operands.size();
    return node;
  }
  template <typename T = Node>
  T* make(Op op, Span span, const Nodes& operands = {}) {
    return make<T>(op, program_.add_site(span), operands);
  }
  // Makes a node that leaves its value in the frame.
  template <typename T = Node>
  T* make_with_result(Op op, const Context& context, const Nodes& operands = {}) {
    T* node = make<T>(op, context.span, operands);
    node->result = (*context.scope.results)++;
    return node;
  }
  template <typename List>
  std::span<const typename List::value_type> copy_to_arena(const List& items) {
    return constants_.arena().copy(items);
  }
  const Node* make_block(const Nodes& statements, const Scope* scope);
  const Node* make_constant(Value value, Span span);
  VariableNode* make_variable(const Place& place, Span span);
  AttributeNode* make_attribute(Op op, const ast::Name& name, Span span, const Nodes& operands);
  const Node* make_invalid(Diagnostic error);
  const Node* make_error(Span span, const Nodes& parts = {});

  Program& program_;
  ValueArena& constants_;
  Symbols& symbols_;
  Diagnostics& diagnostics_;
  std::optional<std::mt19937_64> shuffler_;
  absl::flat_hash_set<NameId> searched_relations_;
  std::vector<NameId> read_names_;
  absl::flat_hash_set<std::string_view> constraint_reads_;
  absl::flat_hash_map<const Field*, const Node*> defaults_;
  absl::flat_hash_map<std::string_view, absl::InlinedVector<const Entity*, 1>>
      entities_by_bare_name_;
};

// Sets Program::is_read from what the namespaces read.
void note_read_relations(Program& program);

}  // namespace floe
