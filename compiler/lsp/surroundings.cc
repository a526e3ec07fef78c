#include "compiler/lsp/surroundings.h"

#include <algorithm>
#include <ranges>

#include "compiler/lsp/declarations.h"

namespace floe::lsp {
namespace {

// Each may take a level of the stack.
constexpr size_t kMostClauses = 100;

}  // namespace

Surroundings::Surroundings(const Request& request)
    : request_(request), cursor_(request.source(), request.offset()), scope_(find_scope()) {}

std::string_view Surroundings::text_of(Span span) const {
  return span.is_located() ? request_.source().text_of(span) : std::string_view();
}

const Scope* Surroundings::find_scope() const {
  Types& types = request_.analysis.types();
  const uint32_t start =
      cursor_.statement.empty() ? cursor_.typed.begin : cursor_.statement.front().span.begin;
  // Only a node knows the items of the comprehensions around it.
  const TypedNode* node = request_.analysis.uses().node_at(request_.space, cursor_.typed.end);
  if (node != nullptr && types.span(*node).begin >= start) return node->scope;
  if (cursor_.first() == TokenKind::kImplement) {
    for (const Body* body : types.bodies(request_.space)) {
      if (body->root->op == Op::kSelect && types.program().span(body->site).begin == start) {
        return body->root->as<SelectNode>().scope;
      }
    }
  }
  for (const Cursor::Block& block : std::views::reverse(cursor_.blocks)) {
    if (const Scope* scope = block.offset == start ? nullptr : scope_of(block)) return scope;
  }
  return &request_.space.scope;
}

// It is that of the first construct of its kind from the keyword on.
const Scope* Surroundings::scope_of(const Cursor::Block& block) const {
  Types& types = request_.analysis.types();
  const Scope* found = nullptr;
  uint32_t nearest = cursor_.typed.end + 1;
  const auto consider = [&](Site site, const Node& body) {
    const uint32_t begin = types.program().span(site).begin;
    if (begin < block.offset || begin >= nearest) return;
    nearest = begin;
    found = body.op == Op::kBlock ? body.as<BlockNode>().scope : nullptr;
  };
  if (block.keyword == TokenKind::kImplementation) {
    for (const Body* body : types.bodies(request_.space)) consider(body->site, *body->root);
  } else if (block.keyword != TokenKind::kEntity) {
    const Op op = block.keyword == TokenKind::kFor ? Op::kFor : Op::kIf;
    const size_t body = block.keyword == TokenKind::kElse ? 2 : 1;
    for (const TypedNode* node : types.file(request_.space)) {
      if (node->op == op) consider(node->node->site, node->node->operand(body));
    }
  }
  return found;
}

ValueType Surroundings::type_of(std::string_view path) const {
  return type_of(
      path,
      std::span(cursor_.later_clauses).first(std::min(cursor_.later_clauses.size(), kMostClauses)));
}

// The parser loses the clauses of a comprehension that is broken before them.
ValueType Surroundings::type_of(std::string_view path,
                                std::span<const Cursor::Clause> clauses) const {
  Types& types = request_.analysis.types();
  size_t dot = path.find('.');
  const std::string_view name = path.substr(0, dot);
  const auto clause = std::ranges::find(clauses, name, &Cursor::Clause::name);
  ValueType type = clause != clauses.end() && !text_of(clause->path).empty()
                       ? type_of(text_of(clause->path), {clause + 1, clauses.end()}).item()
                       : types.type_of_name(*scope_, name).value_or(ValueType{});
  while (dot != std::string_view::npos) {
    path.remove_prefix(dot + 1);
    dot = path.find('.');
    type = types.type_of_member(type, path.substr(0, dot));
  }
  return type;
}

const Entity* Surroundings::entity_named(std::string_view path) const {
  const Symbol* symbol = find_definition(request_.space, path);
  const auto* entity = symbol == nullptr ? nullptr : std::get_if<Entity*>(&symbol->meaning);
  return entity == nullptr ? nullptr : *entity;
}

Surroundings::Callee Surroundings::callee_of(const Cursor::Bracket& bracket) const {
  const std::string_view path = text_of(bracket.callee);
  if (path.empty() || bracket.kind == TokenKind::kOpenBrace) return {};
  if (path.find('.') != std::string_view::npos) {
    return {bracket.kind == TokenKind::kOpenBracket ? type_of(path).entity : nullptr};
  }
  // A nested constructor may name an entity that only its destination's namespace has.
  const Use* use = request_.analysis.uses().at(request_.space, bracket.callee.end - 1);
  const Declaration meaning = use == nullptr ? Declaration() : use->declaration;
  if (const auto* signature = as<PluginSignature>(meaning)) {
    return {nullptr, signature, request_.analysis.types().callee(use->node->as<CallNode>())};
  }
  return {as<Entity>(meaning) != nullptr ? as<Entity>(meaning) : entity_named(path)};
}

}  // namespace floe::lsp
