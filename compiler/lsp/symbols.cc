#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/lsp/matching.h"
#include "compiler/lsp/requests.h"
#include "compiler/syntax/lexer.h"

namespace floe::lsp {
namespace {

constexpr size_t kMostMatches = 500;

// The protocol's numbers. Every client knows those up to 18.
enum class SymbolKind : uint8_t {
  kImplementation = 6,
  kEntity = 5,
  kRelation = 7,
  kAttribute = 8,
  kTypedef = 11,
  kVariable = 13,
};

struct Entry {
  SymbolKind kind;
  ast::Name name;
  Span span;  // For an entity or an implementation, without its block.
  std::string_view container{};
  std::string_view detail{};
};

// An entity's attributes come right after it.
template <typename Visit>
void for_each_definition(const ast::File& file, Visit visit) {
  using enum SymbolKind;
  const auto add = [&](const Entry& entry) {
    if (entry.name.is_whole()) visit(entry);
  };
  for (const ast::TypeDefinition& type : file.typedefs) {
    add({kTypedef, type.name, type.span, {}, type.base.text});
  }
  for (const ast::EntityDefinition& entity : file.entities) {
    if (!entity.name.is_whole()) continue;
    add({kEntity, entity.name, entity.name.span});
    for (const ast::AttributeDefinition& attribute : entity.attributes) {
      const Span last =
          attribute.default_value ? attribute.default_value->span : attribute.name.span;
      add({kAttribute,
           attribute.name,
           {attribute.type.span.begin, last.end},
           entity.name.text,
           attribute.type.text});
    }
  }
  for (const ast::RelationDefinition& relation : file.relations) {
    add({kRelation, relation.left_end.name, relation.span, relation.left.text,
         relation.right.text});
    if (!relation.right_end) continue;
    add({kRelation, relation.right_end->name, relation.span, relation.right.text,
         relation.left.text});
  }
  for (const ast::Implementation& body : file.implementations) {
    add({kImplementation, body.name, body.name.span, {}, body.entity.text});
  }
  for (const ast::Statement& statement : file.statements) {
    const auto* assign = std::get_if<ast::Assign>(&statement.node);
    const auto* target = assign ? std::get_if<ast::Variable>(&assign->target->node) : nullptr;
    if (target != nullptr) add({kVariable, target->name, statement.span});
  }
}

// From the keyword before the name to the block's `end`, or else up to the next definition.
Span block_around(Span name, const SourceFile& source) {
  const std::string_view before = source.text_of({source.base, name.begin});
  const size_t keyword_end = before.find_last_not_of(" \t");
  const size_t keyword = before.find_last_of(" \t\n", keyword_end) + 1;
  Span block{static_cast<uint32_t>(source.base + keyword), name.end};
  Lexer lexer(source);
  lexer.skip_to(name.end);
  int brackets = 0;
  // The first line opens the block with its colon, whether or not it has a `for`.
  for (int blocks = 0;;) {
    const Token token = lexer.next();
    if (token.kind == TokenKind::kEndOfFile || token.starts_definition()) return block;
    block.end = token.span.end;
    brackets = std::max(0, brackets + (token.is_opening() ? 1 : token.is_closing() ? -1 : 0));
    const bool is_heading = token.kind == TokenKind::kFor || token.kind == TokenKind::kIf;
    if (blocks == 0 ? token.kind == TokenKind::kColon : is_heading && brackets == 0) ++blocks;
    if (token.kind == TokenKind::kEnd && --blocks <= 0) return block;
  }
}

Json symbol_information(const Entry& entry, std::string_view container, const Locator& locator) {
  return Json::object({{"name", entry.name.text},
                       {"kind", static_cast<int>(entry.kind)},
                       {"containerName", container},
                       {"location", locator.location(entry.name.span)}});
}

Json document_symbol(const Entry& entry, const Request& request) {
  const bool is_block =
      entry.kind == SymbolKind::kEntity || entry.kind == SymbolKind::kImplementation;
  const Span span = is_block ? block_around(entry.span, request.source()) : entry.span;
  const std::string name = entry.kind == SymbolKind::kRelation
                               ? std::string(entry.container) + "." + std::string(entry.name.text)
                               : std::string(entry.name.text);
  return Json::object({{"name", name},
                       {"detail", entry.detail},
                       {"kind", static_cast<int>(entry.kind)},
                       {"range", request.locator.range(span)},
                       {"selectionRange", request.locator.range(entry.name.span)}});
}

}  // namespace

Json document_symbols(const Request& request) {
  std::vector<Entry> entries;
  for_each_definition(request.space.unit.syntax(),
                      [&](const Entry& entry) { entries.push_back(entry); });
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.name.span; });
  std::vector<Json> symbols;
  for (auto entry = entries.begin(); entry != entries.end();) {
    if (!request.session.client.has_nested_symbols) {
      symbols.push_back(symbol_information(*entry, entry->container, request.locator));
      ++entry;
      continue;
    }
    Json symbol = document_symbol(*entry++, request);
    std::vector<Json> children;
    for (; entry != entries.end() && entry->kind == SymbolKind::kAttribute; ++entry) {
      children.push_back(document_symbol(*entry, request));
    }
    symbols.push_back(symbol.add("children", children));
  }
  return symbols;
}

Json workspace_symbols(const Session& session, const JsonView& params) {
  struct Found {
    Match match;
    Entry entry;
    const Analysis* analysis;
    const Namespace* space;
  };
  const std::string_view query = params["query"].string();
  const std::string_view name = without_qualifier(query);
  std::vector<Found> all;
  const auto keep_best = [&] {
    std::ranges::stable_sort(all, {}, [](const Found& found) {
      return std::tuple(found.match, !found.entry.container.empty(), found.entry.name.text.size());
    });
    all.resize(std::min(all.size(), kMostMatches));
  };
  for (const Analyses::Active& active : session.analyses.active()) {
    for (const Namespace& space : active.analysis->program().namespaces) {
      if (is_built_in(source_of(space)) || match(space.name(), qualifier(query)) == Match::kNone) {
        continue;
      }
      for_each_definition(space.unit.syntax(), [&](const Entry& entry) {
        const Match fit = match(entry.name.text, name);
        if (fit != Match::kNone) all.push_back({fit, entry, active.analysis, &space});
      });
      if (all.size() > 8 * kMostMatches) keep_best();
    }
  }
  keep_best();
  std::vector<Json> symbols;
  std::set<std::string> seen;  // Two analyses may share a file.
  for (const auto& [fit, entry, analysis, space] : all) {
    const Json symbol =
        symbol_information(entry, entry.container.empty() ? space->name() : entry.container,
                           session.locator(*analysis));
    if (seen.insert(symbol.text()).second) symbols.push_back(symbol);
  }
  return symbols;
}

}  // namespace floe::lsp
